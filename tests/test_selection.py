"""Folds, scores, and the choice among pipelines."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import matthews_corrcoef

from eyechart.classify import Pair
from eyechart.classify.build import build_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import JOINT, PLAIN, Variant
from eyechart.core import scores
from eyechart.core.blocks import Blocks
from eyechart.core.folds import Votes, make_folds, subsample_sides
from eyechart.core.predictions import ABSENT
from eyechart.core.samples import Samples
from eyechart.core.truth import Truth
from eyechart.evaluate.levels import level_rows
from eyechart.evaluate.losses import falls_off_at
from eyechart.model.recommend import Recommender
from eyechart.papers.adaptation.calibration import rank_correlations
from eyechart.papers.adaptation.experiment import mcnemar_p
from eyechart.papers.adaptation.sets import plan_experiments
from eyechart.rectify.nested import Selector, fixed
from eyechart.settings.sections import Settings

SOURCES = np.arange(120) // 2
TRUTH = Truth(SOURCES % 3, SOURCES, ("a", "b", "c"))
NO_SPLIT = np.zeros(120, bool)


def folds_of(held_out=NO_SPLIT, **options):
    return make_folds(TRUTH, held_out, **{"folds": 5, "repeats": 2, "seed": 0} | options)


def test_folds_are_stratified_and_keep_sources_whole():
    folds = folds_of()
    for _, _, train, test in folds.splits():
        assert not set(SOURCES[train]) & set(SOURCES[test])
        assert list(np.bincount(TRUTH.labels[test])) == [8, 8, 8]
    assert not np.array_equal(*folds.outer)


@pytest.mark.parametrize("name", ["lin", "nn", "knn", "svm"])
def test_variants_that_share_their_work_vote_as_if_each_were_fitted_alone(name):
    rng, folds = np.random.default_rng(0), folds_of(folds=3, repeats=1)
    whole, blocks = (rng.normal(size=(120, *shape, 4)).astype(np.float32) for shape in [(5,), (2, 8)])
    whole += TRUTH.labels[:, None, None]
    samples = Samples(whole, blocks, np.array([0, 3]), rng.random((120, 5, 3), np.float32) ** 3)
    adapted = [Variant(["noise"], "count", 4, 0.5), Variant(["scale"], "width", 13, 0.08), JOINT[0]]
    validation = CrossValidation(build_classifier(name), samples, TRUTH, folds)
    _, votes = validation.trials([PLAIN, Variant(on_blocks=True), *adapted])
    train, held = (np.flatnonzero(folds.outer[0] == fold) for fold in (2, 1))
    for variant, (outer, inner) in votes.items():
        assert np.array_equal(outer, validation.outer(variant).votes)
        assert np.array_equal(inner[0, 0, held], validation.fit(variant, train).votes(samples, held))


@pytest.mark.parametrize("held_out", [NO_SPLIT, SOURCES >= 45])
def test_no_vote_depends_on_the_labels_of_the_fold_that_scores_it(held_out):
    folds = folds_of(held_out, repeats=1, tuning_images=90)
    samples = Samples.of_views(np.random.default_rng(0).normal(size=(120, 9, 4)).astype(np.float32))
    scored = folds.outer[0] == 0
    first, second = (
        CrossValidation(build_classifier("nn"), samples, replace(TRUTH, labels=labels), folds)
        for labels in (TRUTH.labels, np.where(scored, (TRUTH.labels + 1) % 3, TRUTH.labels))
    )
    inner = first.inner([PLAIN])[PLAIN][0, 0]
    assert np.array_equal(inner, second.inner([PLAIN])[PLAIN][0, 0])
    assert np.array_equal(inner[:, 0, 0] == ABSENT, scored[folds.tuning])
    assert np.array_equal(first.outer().votes[0, scored], second.outer().votes[0, scored])


def test_the_best_of_many_guessers_scores_at_chance():
    folds, guesses = folds_of(repeats=1), np.random.default_rng(0).integers(3, size=(300, 120, 1, 1))
    candidates = {index: Votes.of_trained(votes, folds) for index, votes in enumerate(guesses)}
    predicted, _ = Selector(TRUTH, folds, Blocks()).predict(candidates, fixed(None))
    winner = (guesses[..., 0, 0] == TRUTH.labels).mean(axis=1).max()
    assert scores.accuracy(predicted, TRUTH)["accuracy"] < 1 / 3 + 0.086 < winner  # Two standard errors.


def test_the_sets_are_kylbergs_samples():
    letters = np.array(list("abcd"))[SOURCES % 4]
    found = plan_experiments(TRUTH, letters, NO_SPLIT, 0)
    assert [(*set(letters[train]), *set(letters[test]), by) for train, test, by in found] == [
        ("a", "b", 1),
        ("c", "d", 0),
    ]


def test_other_sets_share_no_source():
    found = plan_experiments(TRUTH, np.full(120, ""), NO_SPLIT, 0)
    assert sorted(source for each in found for rows in each[:2] for source in set(SOURCES[rows])) == list(
        range(60)
    )


def test_three_images_a_class_still_make_four_sets():
    truth = Truth(np.arange(6) % 2, np.arange(6), ("a", "b"))
    found = plan_experiments(truth, np.full(6, ""), np.zeros(6, bool), 0)
    assert all(len(rows) for each in found for rows in each[:2])


def test_a_small_test_side_survives_subsampling():
    held_out = np.arange(5100) >= 5000
    rows = subsample_sides(np.arange(5100) % 2, held_out, 400, 10, 0)
    assert list(np.bincount(held_out[rows])) == [400, 100]


def test_mcc_is_scikit_learns():
    predicted = np.where(np.random.default_rng(0).random(120) < 0.6, TRUTH.labels, 0)
    found = scores.score(predicted[:, None], TRUTH)
    assert found["mcc"] == pytest.approx(matthews_corrcoef(TRUTH.labels, predicted))
    assert found["mcc_low"] < found["mcc"] < found["mcc_high"]


def test_mcc_counts_classes_that_only_the_model_knows():
    rng = np.random.default_rng(0)
    predicted = np.where(rng.random(120) < 0.6, TRUTH.labels, rng.integers(900, size=120))
    assert scores.mcc(predicted[:, None], TRUTH) == pytest.approx(matthews_corrcoef(TRUTH.labels, predicted))


def test_copies_do_not_narrow_an_interval():
    predicted = np.tile(np.where(SOURCES < 45, TRUTH.labels, (TRUTH.labels + 1) % 3)[:, None], 9)
    found = scores.accuracy(predicted, TRUTH)
    expected = stats.binomtest(45, 60).proportion_ci(method="wilson")
    assert (found["accuracy_low"], found["accuracy_high"]) == pytest.approx(expected, abs=0.004)


def test_accuracy_falls_off_only_at_a_clear_loss():
    predicted = np.column_stack([np.where(wrong > SOURCES, 9, TRUTH.labels) for wrong in (0, 5, 15, 30)])
    assert falls_off_at(pd.DataFrame(level_rows(predicted, TRUTH))) == 3
    assert falls_off_at(pd.DataFrame(level_rows(predicted[:, :2], TRUTH))) is None


def test_mcnemar_is_exact():
    first, second = np.repeat([[True, True, False], [True, False, True]], [50, 2, 9], axis=1)
    assert mcnemar_p(first, second) == pytest.approx(stats.binomtest(2, 11).pvalue)
    assert mcnemar_p(first, first) == 1


def test_rank_correlations_are_spearmans():
    values = np.random.default_rng(0).integers(5, size=(4, 9))
    assert rank_correlations(values) == pytest.approx(
        [stats.spearmanr(row, range(9)).statistic for row in values]
    )


def test_the_order_of_the_modes_does_not_change_a_shipped_forest():
    rng, folds = np.random.default_rng(0), folds_of(folds=3, repeats=1)
    samples = {mode: Samples.of_views(rng.normal(size=(120, 9, 4))) for mode in ("clean", "blur", "noise")}
    _, votes = CrossValidation(build_classifier("lin"), samples["clean"], TRUTH, folds).trials([Variant()])

    def labels(*modes):
        settings = Settings(modes=["clean", *modes], rf={"trees": 3}, adaptive={"candidates": []})
        recommender = Recommender(TRUTH, folds, lambda feature, mode, levels: samples[mode], settings)
        _, final = recommender.choose([Pair("lbp", "rf")], lambda *_: votes)
        return list(recommender.outcomes(final, np.arange(120)).labels)

    assert labels("blur", "noise") == labels("noise", "blur")
