"""Learning a pipeline's confidence on unseen images, by cross-validation within its training set."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from eyechart.core.folds import deal
from eyechart.core.predictions import Ranking
from eyechart.core.truth import Outcomes, Truth
from eyechart.model.confidence import AS_SCORED, Confidence, cues_for, distance_limits
from eyechart.model.novelty import CHUNK, Sums
from eyechart.settings.sections import Settings

PICTURES_PER_TRIAL = 9  # The levels of one mode tell about as much as one image.
# Fewer training images lie further from a new one. With five folds, the limit on distances would be too wide.
DISTANCE_FOLDS = 20

# An attempt trains on some rows, and returns predictions (rows, levels) for whole pictures of others.
Attempt = Callable[[np.ndarray, np.ndarray], Ranking]


class ConfidenceFit(NamedTuple):
    confidence: Confidence  # The confidence of the pipeline that is trained on all the rows.
    clean: Outcomes  # The out-of-fold answers to the clean pictures.
    distances: np.ndarray  # The out-of-fold distances of the clean pictures: (rows, classes).


def fit_confidence(
    attempt: Attempt,
    features: np.ndarray,
    truth: Truth,
    rows: np.ndarray,
    settings: Settings,
    calibrated: bool = True,
) -> ConfidenceFit:
    """Fit the score calibration and the limits for unknown pictures on the images `rows`.

    `features` are (images, levels, d), with the clean picture first. Unless they are to be `calibrated`,
    the scores stay as they are.
    """
    subset, ranking = truth.take(rows), Ranking.blank((len(rows), features.shape[1]), truth.classes)
    for held, left_out in _folds(subset, settings.folds, settings.seed):
        ranking[held] = attempt(np.delete(rows, left_out), rows[held])

    sums = Sums.of(features, truth.labels, rows, len(truth.classes))
    cues, clean = np.zeros((*ranking.votes.shape, 3)), np.zeros((len(rows), len(truth.classes)))
    for held, left_out in _folds(subset, DISTANCE_FOLDS, settings.seed):
        novelty = sums.plus(features, truth.labels, rows[left_out], times=-1).novelty()
        for chunk in np.split(held, range(CHUNK, len(held), CHUNK)):
            distances = novelty(features[rows[chunk]])
            cues[chunk], clean[chunk] = cues_for(ranking[chunk], distances), distances[:, 0]

    labels, right = ranking.votes[:, 0], ranking.votes == subset.labels[:, None]
    limits = distance_limits(clean.min(axis=1), labels, subset, settings.unknown.share)
    confidence = Confidence(sums.novelty(), limits, *(_calibrate(cues, right) if calibrated else AS_SCORED))
    outcomes = Outcomes(subset, labels, confidence.chance(cues[:, 0]), confidence.is_unknown(clean, labels))
    return ConfidenceFit(confidence, outcomes, clean)


def _folds(truth: Truth, count: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the images to score and those to leave out. None is left out if each class has one source."""
    fold_of = deal(truth, count, seed)
    for fold in np.unique(fold_of):
        held = np.flatnonzero(fold_of == fold)
        yield held, held if len(held) < len(fold_of) else held[:0]


def _calibrate(cues: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit a logistic regression. Two pseudo-images, one right and one wrong, keep it from being certain."""
    weights = np.append(np.full(right.size, 1 / min(right.shape[1], PICTURES_PER_TRIAL)), [0.5, 0.5])
    cues = cues.reshape(right.size, -1)
    mean, spread = cues.mean(axis=0), cues.std(axis=0) + 0.1
    inputs = np.pad((cues - mean) / spread, [(0, 2), (0, 0)])
    targets = np.append(right, [True, False])
    fitted = LogisticRegression(solver="newton-cholesky").fit(inputs, targets, weights)
    slopes = fitted.coef_[0] / spread
    return slopes, float(fitted.intercept_[0] - slopes @ mean)
