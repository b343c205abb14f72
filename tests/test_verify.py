import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

from eyechart.classify.build import build_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.controls.faults import FAULTS, FaultStudy
from eyechart.core.blocks import Blocks
from eyechart.core.folds import make_folds
from eyechart.core.samples import Samples
from eyechart.core.significance import holm
from eyechart.core.truth import Truth
from eyechart.evaluate.verdict import judge
from eyechart.papers.metamorphic.study_one import dunnett, p_values
from eyechart.settings.sections import Settings
from making import predictions


def truth_of(labels, positive=None, sources=None):
    sources = np.arange(len(labels)) if sources is None else sources
    return Truth(np.asarray(labels), sources, tuple("abc"[: max(labels) + 1]), positive)


def verdicts(votes, truth, cross_validated=False):
    """From votes (images, 9), or one answer an image that all its blocks share."""
    votes = np.broadcast_to(np.reshape(votes, (len(votes), -1)), (len(votes), 9))
    return {
        row["relation"]: row
        for row in judge(
            predictions(votes[None, :, None], truth.classes, cross_validated), truth, Blocks(), 0.05
        )[0]
    }


LABELS = np.repeat([0, 1], 20)


@pytest.mark.parametrize("positive", [1, None])
@pytest.mark.parametrize(
    ("answers", "verdict", "effect"),
    [(LABELS, "holds", 1), (1 - LABELS, "violated", 0), (0 * LABELS, "untestable", 0.5)],
)
def test_perfect_inverted_and_constant_classifiers(answers, verdict, effect, positive):
    found = verdicts(answers, truth_of(LABELS, positive), cross_validated=True)
    for relation in ("separation", "occlusion"):
        assert (found[relation]["verdict"], found[relation]["effect"]) == (verdict, effect)


def test_the_effect_is_the_auc_and_p_is_one_sided():
    votes = (np.random.default_rng(0).random((40, 9)) < 0.4 + 0.2 * LABELS[:, None]).astype(int)
    shares, row = votes[:, 1:5].mean(axis=1), verdicts(votes, truth_of(LABELS, 1))["separation"]
    assert row["effect"] == pytest.approx(roc_auc_score(LABELS, shares))
    normal = stats.mannwhitneyu(shares[20:], shares[:20], alternative="greater").pvalue
    assert row["p"] == pytest.approx(normal, abs=0.005)
    assert row["effect_low"] < row["effect"] < row["effect_high"]


def test_copies_of_a_source_are_no_evidence():
    assert verdicts(LABELS, truth_of(LABELS, 1, np.arange(40) // 10))["separation"]["verdict"] == "untestable"


def test_classes_of_one_image_give_an_interval_of_some_width():
    row = verdicts(np.array([0, 1, 1]), truth_of(np.arange(3)))["separation"]
    assert row["effect_high"] - row["effect_low"] > 0.5


def test_a_nearly_perfect_effect_leaves_room_for_doubt():
    votes = np.repeat(LABELS[:, None], 9, axis=1)
    votes[[0, -1], 1:5] = [1, 1, 0, 0]
    row = verdicts(votes, truth_of(LABELS, 1))["separation"]
    assert row["effect_low"] < 0.95 < row["effect"] < 1


def test_one_violated_class_decides():
    labels = np.repeat([0, 1, 2], 15)
    assert verdicts(np.array([0, 2, 1])[labels], truth_of(labels))["separation"]["verdict"] == "violated"
    assert verdicts(np.array([0, 1, 1])[labels], truth_of(labels))["separation"]["verdict"] == "inconclusive"


def test_larger_blocks_may_tie_but_not_lose():
    assert verdicts(LABELS, truth_of(LABELS, 1))["larger_blocks"]["verdict"] == "holds"
    votes = LABELS[:, None] * np.array([1, 1, 1, 1, 1, 1, 1, 0, 0])
    assert verdicts(votes, truth_of(LABELS, 1))["larger_blocks"]["verdict"] == "violated"


def images(count=60, strength=1.5):
    """Features of images and blocks that resemble their image, far from zero and unevenly spread."""
    rng, labels = np.random.default_rng(0), np.arange(count) % 2
    views = rng.normal(size=(count, 1, 6)) + 0.5 * rng.normal(size=(count, 9, 6))
    views[..., 0] += strength * (2 * labels[:, None] - 1)
    return Samples.of_views(((views + 50) * np.logspace(-1, 2, 6)).astype(np.float32)), labels


@pytest.mark.slow
def test_false_holds_under_200_shuffles_are_consistent_with_alpha():
    samples, labels = images()
    rng, holds = np.random.default_rng(1), {"separation": 0, "occlusion": 0}
    for seed in range(200):
        truth = truth_of(rng.permutation(labels), positive=1)
        folds = make_folds(truth, np.zeros(60, bool), folds=5, repeats=1, seed=seed)
        votes = CrossValidation(build_classifier("lin"), samples, truth, folds).outer().votes
        found = verdicts(votes[0, :, 0], truth, cross_validated=True)
        holds = {
            relation: count + (found[relation]["verdict"] == "holds") for relation, count in holds.items()
        }
    assert all(stats.binomtest(count, 200, 0.05, "greater").pvalue > 0.05 for count in holds.values())


def test_seeded_faults_are_found_and_the_papers_tests_miss_an_inversion():
    samples, labels = images(strength=3)
    truth = truth_of(labels, positive=1)
    dim = Samples.of_views(np.concatenate([samples.whole, samples.blocks[:, 0]], axis=1) / 16)
    study = FaultStudy(truth, np.zeros(60, bool), Settings(folds=3, faults={"trials": 3}))
    table = study.run(build_classifier("lin"), samples, dim).set_index("fault")
    assert list(table.index) == list(FAULTS)
    assert list(table.loc["none", ["loss", "flagged_by_check", "flagged_by_paper"]]) == [0, 0, 0]
    assert list(table.loc["labels swapped", ["flagged_by_verdict", "flagged_by_paper"]]) == [1, 0]
    costly = table[table["loss"] >= 0.1]
    assert len(costly) >= 5
    assert (costly[["flagged_by_check", "flagged_by_baseline"]] > 0.5).all(axis=None)
    assert table.loc["blocks from another image", "flagged_by_verdict"] == 1
    assert table.loc["blocks from another image", "loss"] == 0


def test_dunnett_is_scipys():
    rng = np.random.default_rng(0)
    groups = rng.normal(size=(6, 15)) + np.linspace(0, 1.2, 6)[:, None]
    assert dunnett(groups) == pytest.approx(
        stats.dunnett(*groups[1:], control=groups[0], rng=rng).pvalue, abs=1e-3
    )


def test_the_papers_tests_cope_with_values_that_are_all_one():
    assert p_values(np.array([[1.0, 1, 1], [1, 1, 1], [0, 0, 1]]))["kruskal"].isna().tolist() == [True, False]


def test_the_papers_tests_are_two_sided():
    groups = np.random.default_rng(0).normal(size=(3, 30)) + np.array([[0], [2], [-2]])
    assert (p_values(groups) < 0.001).all(axis=None)


def test_holm_is_statsmodels():
    p = np.array([0.04, 0.001, 0.3, 0.04, 0.012, 1])
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])
