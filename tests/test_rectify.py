import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import Ranking
from eyechart.papers.metamorphic.study_two import metrics, net_gain
from eyechart.rectify.estimator import TunedRectifier
from eyechart.rectify.rule import Rule, Weights, overrule, rectify, rho

BLOCKS = Blocks()


@pytest.mark.parametrize(
    ("votes", "thresholds", "label"),
    [
        ([0, 1, 1, 0, 0, 0, 0, 0, 0], (0.2, 0.2), 1),
        ([1, 0, 0, 0, 0, 1, 0, 0, 0], (0.2, 0.2), 0),
        ([1, 0, 0, 0, 0, 1, 0, 0, 0], (0.15, 0.3), 1),
        ([0, 1, 0, 0, 0, 1, 0, 0, 0], (0.15, 0.3), 0),
        ([0, 1, 1, 1, 0, 0, 0, 0, 0], (0.15, 0.3), 1),
        ([0, 0, 0, 0, 0, 1, 1, 1, 0], (0.15, 0.45), 1),  # In floating point, 3 * 0.15 < 0.45.
        ([1, -1, -1, -1, -1, -1, -1, -1, -1], (0.2, 0.2), 1),
    ],
)
def test_the_papers_rule(votes, thresholds, label):
    assert rectify(np.array(votes), Rule(*thresholds), BLOCKS, positive=1) == label
    if -1 not in votes:
        assert rectify(1 - np.array(votes), Rule(*thresholds), BLOCKS, positive=0) == 1 - label


@pytest.mark.parametrize(
    ("votes", "label"),
    [
        ([0, 1, 1, 2, 2, 2, 2, 2, 1], 2),
        ([0, 0, 0, 2, 2, 2, 2, 2, 2], 0),  # The original keeps enough support.
        ([0, 1, 1, 2, 2, 1, 1, 2, 2], 0),  # A tie.
        ([0, 1, 2, 3, 4, 5, 6, 7, 1], 0),  # No class is strong enough.
    ],
)
def test_the_rule_for_many_classes(votes, label):
    assert rectify(np.array([votes]), Rule(0.15, 0.3), BLOCKS, positive=None) == [label]


@pytest.mark.parametrize("positive", [None, 0, 1])
def test_pictures_without_blocks_keep_their_labels(positive):
    assert list(rectify(np.array([[0], [1]]), Rule(0.2, 0.2), BLOCKS, positive)) == [0, 1]


def test_an_overruled_label_leads_and_keeps_its_own_score():
    scores = np.array([[[0.7, 0.2, 0.1]] + [[0.1, 0.2, 0.7]] * 8])
    overrule(ranking := Ranking.of_scores(scores, "abc"), Rule(0.2, 0.5), BLOCKS, None)
    assert list(ranking.classes[0, 0, :3]) == [2, 0, 1]
    assert ranking.scores[0, 0, :3] == pytest.approx([0.1, 0.7, 0.2])


def test_rho_weighs_the_two_kinds_of_block():
    assert rho(np.array([0, 1, 0, 1, 0, 1, 1, 1, 0]), 1, BLOCKS, Weights()) == 0.65


def test_the_six_metrics_are_scikit_learns():
    truth, predicted = np.repeat([1, 0, 0, 1], [11, 90, 26, 36]), np.repeat([1, 0, 1, 0], [11, 90, 26, 36])
    assert metrics(tp=11, tn=90, fp=26, fn=36) == pytest.approx(
        {
            "precision": reference.precision_score(truth, predicted),
            "recall": reference.recall_score(truth, predicted),
            "accuracy": reference.accuracy_score(truth, predicted),
            "tnr": reference.recall_score(truth, predicted, pos_label=0),
            "f2": reference.fbeta_score(truth, predicted, beta=2),
            "mcc": reference.matthews_corrcoef(truth, predicted),
        }
    )


def test_the_papers_worked_example_of_the_mcc():
    assert round(metrics(tp=0.3, tn=0.85, fp=0.7, fn=0.15)["mcc"], 4) == 0.1796


@pytest.mark.parametrize(
    ("correct", "incorrect", "percent"), [([13.3, 7.3], [1.9, 15.6], 1.90), ([13.8, 6.4], [4, 9.2], 4.29)]
)
def test_the_net_gains_of_the_papers_table(correct, incorrect, percent):
    changes = pd.DataFrame({"images": [47, 116], "correct": correct, "incorrect": incorrect})
    assert round(100 * net_gain(changes), 2) == percent


def views(whole, blocks, classes=2, shift=0):
    """Features (images, 9, classes) that show the label with the given strengths."""
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=600)
    strengths = np.array([whole] + [blocks] * 8)[:, None]
    X = rng.normal(size=(600, 9, classes)) + strengths * np.eye(classes)[labels, None]
    X[:, 1:, 0] += shift
    return X[:300], labels[:300], X[300:], labels[300:]


class TestTunedRectifier:
    @pytest.mark.parametrize(("classes", "positive"), [(2, 1), (3, None)])
    def test_it_uses_blocks_that_help(self, classes, positive):
        X, y, unseen, truth = views(1, 1, classes)
        plain = LogisticRegression().fit(X[:, 0], y).score(unseen[:, 0], truth)
        assert (
            TunedRectifier(LogisticRegression(), positive=positive).fit(X, y).score(unseen, truth)
            > plain + 0.1
        )

    def test_it_leaves_a_good_classifier_alone(self):
        X, y, unseen, _ = views(3, 0)
        tuned = TunedRectifier(LogisticRegression(), positive=1).fit(X, y)
        assert tuned.rule_ is None
        assert np.array_equal(
            tuned.predict(unseen), LogisticRegression().fit(X[:, 0], y).predict(unseen[:, 0])
        )

    def test_training_on_blocks_helps_where_they_look_different(self):
        X, y, unseen, truth = views(1, 1, shift=8)
        without, trained = (
            TunedRectifier(LogisticRegression(), train_on_blocks=each).fit(X, y).score(unseen, truth)
            for each in (False, True)
        )
        assert trained > without + 0.1
