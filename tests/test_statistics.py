"""Intervals and verdicts keep their promises, by seeded simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score
from statsmodels.stats.contingency_tables import mcnemar

from eyechart.core.blocks import Blocks
from eyechart.core.folds import make_folds, subsample
from eyechart.core.scores import accuracy, gain, p_worse, score
from eyechart.core.significance import rank_sum_p
from eyechart.core.truth import Truth
from eyechart.evaluate.verdict import judge
from eyechart.report.figures.adaptation import adaptive
from eyechart.report.figures.data import FigureData
from eyechart.settings.sections import Settings
from making import predictions

RUNS = 400


def consistent(misses, rate=0.05, runs=RUNS):
    return stats.binomtest(int(misses), runs, rate, "greater").pvalue > 0.05


@pytest.mark.parametrize("sources", [6, 12, 30])
@pytest.mark.parametrize("share", [0.6, 0.9])
@pytest.mark.parametrize("unequal", [False, True])
def test_intervals_cover_with_few_sources(sources, share, unequal):
    rng, misses = np.random.default_rng(0), np.zeros(2)
    for _ in range(RUNS):
        source = np.repeat(np.arange(sources), rng.geometric(0.3, sources) if unequal else 1)
        truth = Truth(0 * source, source, ("a", "b"))
        wrong = 1 * (rng.random((len(source), 9)) > rng.beta(2 * share, 2 - 2 * share, sources)[source, None])
        found = accuracy(wrong, truth) | gain(wrong, 0 * wrong, truth)
        misses += [
            not found[f"{key}_low"] <= true <= found[f"{key}_high"]
            for key, true in (("accuracy", share), ("gain", share - 1))
        ]
    assert all(map(consistent, misses))


@pytest.mark.parametrize(("sources", "share"), [(10, 0.8), (24, 0.95)])
def test_the_mccs_interval_covers_too(sources, share):
    rng, truth = np.random.default_rng(0), Truth(np.arange(sources) % 2, np.arange(sources), ("a", "b"))
    runs = [score((truth.labels ^ (rng.random(sources) > share))[:, None], truth) for _ in range(200)]
    assert consistent(sum(not run["mcc_low"] <= 2 * share - 1 <= run["mcc_high"] for run in runs), runs=200)


@pytest.mark.parametrize("wrong", [0, 1])
def test_all_right_and_all_wrong_leave_room_for_doubt(wrong):
    truth = Truth(np.arange(12) % 2, np.arange(12), ("a", "b"))
    predicted = (truth.labels ^ wrong)[:, None]
    found = score(predicted, truth) | gain(predicted, truth.labels[:, None], truth)
    assert all(found[f"{key}_high"] - found[f"{key}_low"] > 0.2 for key in ("accuracy", "mcc", "gain"))


@pytest.mark.parametrize(("positives", "negatives", "votes"), [(4, 60, 0.01), (3, 30, 0.02), (20, 20, 0.4)])
@pytest.mark.slow
def test_a_useless_classifier_seldom_holds_however_rare_its_votes(positives, negatives, votes):
    rng, labels = np.random.default_rng(0), np.repeat([1, 0], [positives, negatives])
    truth = Truth(labels, np.arange(len(labels)), ("a", "b"), positive=1)
    runs = (predictions(1 * (rng.random((1, len(labels), 1, 9)) < votes), "ab") for _ in range(RUNS))
    assert consistent(sum(judge(run, truth, Blocks(), 0.05)[0][0]["verdict"] == "holds" for run in runs))


def test_the_rank_test_is_the_exact_one_and_its_far_tail_is_a_bound():
    inside, outside = np.array([0, 0, 1, 2, 2]), np.array([0] * 8 + [1])
    exact = [
        stats.mannwhitneyu(inside, outside, alternative=side, method=stats.PermutationMethod()).pvalue
        for side in ("greater", "less")
    ]
    assert rank_sum_p(inside, outside) == pytest.approx(exact, abs=0.01)
    assert stats.hypergeom.pmf(20, 60, 20, 20) <= rank_sum_p(np.ones(20), np.zeros(40))[0] < 1e-8


def test_a_gain_is_the_change_of_scikit_learns_balanced_accuracy():
    rng, labels = np.random.default_rng(0), np.repeat([0, 1, 2], [150, 40, 10])
    new, old = (np.where(rng.random(200) < share, labels, 0) for share in (0.5, 0.9))
    change = balanced_accuracy_score(labels, new) - balanced_accuracy_score(labels, old)
    assert gain(new[:, None], old[:, None], Truth(labels, np.arange(200), "abc"))["gain"] == pytest.approx(
        change
    )


@pytest.mark.parametrize("copies", [1, 400])
def test_the_test_of_a_loss_is_mcnemars_and_copies_of_a_source_add_nothing(copies):
    new, old = np.repeat([[1, 0, 0], [0, 1, 0]], copies * np.array([30, 12, 458]), axis=1)[..., None]
    truth = Truth(np.zeros(500 * copies, int), np.arange(500).repeat(copies), "ab")
    assert p_worse(new, old, truth) == pytest.approx(mcnemar([[458, 30], [12, 0]], False, False).pvalue / 2)


def test_repeats_differ_with_groups_of_unequal_size():
    sources = np.repeat(np.arange(12), np.arange(1, 13))
    folds = make_folds(Truth(sources % 2, sources, ("a", "b")), 0 * sources, folds=3, repeats=5, seed=0)
    assert len({(dealt == dealt[:, None]).tobytes() for dealt in folds.outer}) == 5


def test_the_cap_of_a_subsample_beats_its_floor():
    labels = np.arange(4000) % 200
    assert set(np.bincount(labels[subsample(labels, 1000, 25, 0)])) == {5}


@pytest.mark.parametrize(
    ("gain_low", "marked"), [(0.01, "clearly better by source"), (-0.01, "not clearly better")]
)
def test_the_figure_marks_significance_by_source_whatever_mcnemar_says(gain_low, marked):
    row = {"mode": "blur", "model": "lbp, nn", "levels": 9, "mcnemar_p": 1e-6, "gain_low": gain_low}
    table = pd.DataFrame([row | {"traditional": 0.5, "adaptive": 0.6, "equal_count": 0.6}])
    (axes,) = adaptive(FigureData({"adaptive": table}, {}, Settings(), [])).axes
    assert [bars.get_label() for bars in axes.containers] == ["traditional", f"adaptive, {marked}"]
