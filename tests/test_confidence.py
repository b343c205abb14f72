"""Calibrated scores, unknown pictures, and how much can run unattended."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import mahalanobis

from eyechart.classify import Pair
from eyechart.classify.build import build_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import PLAIN
from eyechart.core.folds import Votes, make_folds
from eyechart.core.samples import Samples
from eyechart.core.truth import Outcomes, Truth
from eyechart.evaluate.levels import calibration_error
from eyechart.evaluate.unattended import Fold, left_out_rows, unattended_rows
from eyechart.model import novelty
from eyechart.model.confidence import distance_limits
from eyechart.model.novelty import Sums
from eyechart.model.recommend import Recommender
from eyechart.settings.sections import Settings

SETTINGS = Settings(modes=["clean"], adaptive={"candidates": []}, rf={"trees": 10})


def clouds(count, seed, apart=2.0, size=40):
    """Three overlapping classes, in more dimensions than a classifier can resist."""
    labels = np.arange(count) % 3
    features = np.random.default_rng(seed).normal(size=(count, size)) + apart * np.eye(size)[labels]
    return features.astype(np.float32), Truth(labels, np.arange(count), ("a", "b", "c"))


def recommender(features, truth):
    samples = Samples.of_views(features[:, None].repeat(9, axis=1))  # Each block is like the whole.
    folds = make_folds(truth, np.zeros(len(features), int), folds=5, repeats=1, seed=0)
    return Recommender(truth, folds, lambda *_: samples, SETTINGS), samples


def shipped(classifier, features, truth):
    chooser, samples = recommender(features, truth)
    _, votes = CrossValidation(build_classifier("lin"), samples, truth, chooser.folds).trials([PLAIN])
    return chooser.choose([Pair("lbp", classifier)], lambda *_: votes)[1]


def outcomes_of(choice, features, truth):
    return recommender(features, truth)[0].outcomes(choice, np.arange(len(features)))


@pytest.mark.parametrize("classifier", ["lin", "nn", "rf"])
@pytest.mark.slow
def test_scores_are_calibrated_on_new_images(classifier):
    choice, (features, truth) = shipped(classifier, *clouds(300, 0)), clouds(6000, 1)
    outcomes = outcomes_of(choice, features, truth)
    raw = choice.pipeline.predict(Samples.of_views(features[:, None]), np.arange(6000), truth.classes)
    right = outcomes.labels == truth.labels

    assert calibration_error(outcomes.scores, right) < 0.06
    assert np.array_equal(outcomes.labels, raw.whole.votes[:, 0])
    assert right[outcomes.scores > np.median(outcomes.scores)].mean() > right.mean() + 0.05


@pytest.mark.slow
def test_foreign_pictures_are_unknown_and_genuine_ones_keep_to_their_share():
    choice, (features, truth) = shipped("lin", *clouds(300, 0)), clouds(3000, 1)
    assert 0.01 < outcomes_of(choice, features, truth).unknown.mean() < 0.08

    features[:, 10:20] += 3  # Where the classifier has nothing to see.
    assert outcomes_of(choice, features, truth).unknown.mean() > 0.95


@pytest.mark.parametrize("count", [9, 39, 200])
def test_the_limit_of_a_class_is_exceeded_by_at_most_its_share_and_leaves_the_others_narrow(count):
    rng, labels = np.random.default_rng(0), np.repeat([0, 1], [count, 20 * count])
    truth = Truth(labels, np.arange(len(labels)), "ab")
    far, near = np.transpose(
        [distance_limits(rng.normal(3.0 * (labels == 0)), labels, truth, 0.1) for _ in range(300)]
    )
    assert stats.norm.sf(far, 3).mean() == pytest.approx(0.1, abs=0.015)
    assert 0.04 < stats.norm.sf(near).mean() < 0.11


@pytest.mark.slow
def test_a_rare_and_varied_class_is_not_flagged_more_than_its_share():
    def drawn(counts, seed):
        rng, labels = np.random.default_rng(seed), np.repeat([0, 1, 2], counts)
        features = rng.normal(size=(len(labels), 40)) + 8 * np.eye(40)[labels]
        features[labels == 2] += 3 * rng.normal(size=(counts[2], 40)) * rng.random((counts[2], 1))
        return features.astype(np.float32), Truth(labels, np.arange(len(labels)), ("a", "b", "c"))

    choice, (features, truth) = shipped("lin", *drawn([400, 400, 60], 0)), drawn([1000] * 3, 1)
    assert np.bincount(truth.labels, outcomes_of(choice, features, truth).unknown).max() < 90


def test_without_shrinkage_the_distance_is_mahalanobis(monkeypatch):
    monkeypatch.setattr(novelty, "SHRINKAGE", 0)
    monkeypatch.setattr(novelty, "FLOOR", 0)
    features, truth = clouds(90, 0, size=4)
    features = features @ np.tri(4, dtype=np.float32)
    distances = Sums.of(features[:, None], truth.labels, np.arange(90), 3).novelty()(features[0])

    for label, members in enumerate(features[start::3] for start in range(3)):
        distance = mahalanobis(features[0], members.mean(axis=0), np.linalg.inv(np.cov(members.T, bias=True)))
        assert distances[label] == pytest.approx(np.log(distance**2 / 4 + 1e-3), abs=1e-3)


@pytest.mark.parametrize("entries", [novelty.MOST_ENTRIES, 1])
def test_taking_images_out_is_like_never_adding_them(entries, monkeypatch):
    monkeypatch.setattr(novelty, "MOST_ENTRIES", entries)
    features, truth = clouds(60, 0, size=6)
    features, kept = features.reshape(60, 2, 3), np.flatnonzero(truth.labels[:40] < 2)
    everything = Sums.of(features, truth.labels, np.arange(60), 3)
    taken = everything.plus(features, truth.labels, np.delete(np.arange(60), kept), times=-1)
    empty = replace(
        everything, **{name: 0 * getattr(everything, name) for name in ("counts", "totals", "products")}
    )

    distances = taken.novelty()(features)
    assert distances == pytest.approx(empty.plus(features, truth.labels, kept).novelty()(features), abs=1e-3)
    assert (distances.argmin(axis=-1) < 2).all()


def outcomes(count, seed, positive=None, floor=0.5):
    """A model whose scores are exactly right."""
    rng, labels = np.random.default_rng(seed), np.arange(count) % 2
    scores = 1 - (1 - floor) * rng.random(count) ** 6
    answers = np.where(rng.random(count) < scores, labels, 1 - labels)
    return Outcomes(Truth(labels, np.arange(count), ("good", "bad"), positive), answers, scores, scores < 0)


def promises(count, positive=None, inside=None):
    training = inside or outcomes(count, 0, positive)
    rows = unattended_rows([Fold(training, outcomes(20000, 1, positive))], training)
    return pd.DataFrame(rows).set_index(["kind", "target"])


def test_promised_error_rates_hold_on_other_images():
    rows = promises(3000, positive=1)
    shown = rows[rows["status"] == "shown"]

    assert list(shown.index) == [
        (kind, target) for kind in ("errors", "missed defects") for target in (0.01, 0.05)
    ]
    assert (shown["error"] <= shown.index.get_level_values("target")).all()
    assert 0.5 < shown.loc[("errors", 0.01), "decided"] < shown.loc[("errors", 0.05), "decided"] < 1


def test_thresholds_are_scored_outside_the_images_that_set_them():
    lucky = outcomes(3000, 0)
    row = promises(3000, inside=lucky._replace(labels=lucky.truth.labels)).loc["errors", 0.01]
    assert row["error_low"] > 0.05


def test_a_label_that_is_more_likely_wrong_than_right_is_never_accepted():
    training = outcomes(3000, 0, floor=0.99)
    training.scores[0] = 0.02
    assert promises(3000, inside=training).loc[("errors", 0.05), "threshold"] == 0.5


def test_a_small_set_says_how_many_images_a_rate_takes():
    row = promises(200).loc["errors", 0.01]
    assert row["status"] == "too few images"
    assert 300 < row["sources_needed"] < 400  # The rule of three gives 300, and two sides a little more.


def test_a_left_out_class_is_flagged_only_if_it_is_unlike_the_others():
    truth = Truth(np.arange(90) % 3, np.arange(90), ("twin", "other twin", "apart"))
    distances = (
        np.random.default_rng(0).random((90, 3))
        + 9 * np.array([[0, 0, 1], [0, 0, 1], [1, 1, 0]])[truth.labels]
    )
    limits = distance_limits(distances.min(axis=1), truth.labels, truth, 0.05)
    flagged = {row["label"]: row["unknown"] for row in left_out_rows(distances, limits, truth)}
    assert flagged["apart"] == 1
    assert flagged["twin"] < 0.3


def test_unbalanced_classes_choose_the_pipeline_that_finds_the_rare_one():
    labels = np.repeat([0, 1, 2], [100, 100, 10])
    truth = Truth.of(pd.DataFrame({"label": labels.astype(str), "source": np.arange(210)}))
    chooser, _ = recommender(np.random.default_rng(0).normal(size=(210, 3)).astype(np.float32), truth)
    answers = {"lin": labels % 2, "nn": np.where(np.arange(210) % 10 == 0, (labels + 1) % 3, labels)}

    def votes(pair, mode):
        return {PLAIN: Votes.of_trained(answers[pair.classifier][:, None, None], chooser.folds)}

    assert (answers["lin"] == labels).mean() > (answers["nn"] == labels).mean()
    assert chooser.choose([Pair("lbp", "lin"), Pair("lbp", "nn")], votes)[1].pair.classifier == "nn"
