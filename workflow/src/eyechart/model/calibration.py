"""Learning a pipeline's confidence on unseen images, by cross-validation within its training set."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from eyechart.core.folds import deal
from eyechart.core.predictions import Ranking
from eyechart.core.truth import Outcomes, Truth
from eyechart.model.confidence import Confidence, distance_limits, signs
from eyechart.model.novelty import CHUNK, Sums
from eyechart.settings.sections import Settings

PICTURES_PER_TRIAL = 9  # The levels of one mode tell about as much as one image.
# Fewer training images lie further from a new one. With five folds, the limit on distances would be too wide.
DISTANCE_FOLDS = 20

# Trains on some rows, and gives its predictions (rows, levels) for whole pictures of others.
Attempt = Callable[[np.ndarray, np.ndarray], Ranking]


class ConfidenceFit(NamedTuple):
    confidence: Confidence  # For the pipeline that is trained on all the rows.
    clean: Outcomes  # Out of fold.
    distances: np.ndarray  # (rows, classes), of the clean pictures and out of fold.


def fit_confidence(
    attempt: Attempt, features: np.ndarray, truth: Truth, rows: np.ndarray, settings: Settings
) -> ConfidenceFit:
    """`features` are (images, levels, d), with the clean picture first."""
    own, found = truth.take(rows), Ranking.blank((len(rows), features.shape[1]), truth.classes)
    for held, left_out in _folds(own, settings.folds, settings.seed):
        found[held] = attempt(np.delete(rows, left_out), rows[held])

    sums = Sums.of(features, truth.labels, rows, len(truth.classes))
    seen, clean = np.zeros((*found.votes.shape, 3)), np.zeros((len(rows), len(truth.classes)))
    for held, left_out in _folds(own, DISTANCE_FOLDS, settings.seed):
        novelty = sums.plus(features, truth.labels, rows[left_out], times=-1).novelty()
        for chunk in np.split(held, range(CHUNK, len(held), CHUNK)):
            distances = novelty(features[rows[chunk]])
            seen[chunk], clean[chunk] = signs(found[chunk], distances), distances[:, 0]

    labels = found.votes
    confidence = Confidence(
        sums.novelty(),
        distance_limits(clean.min(axis=1), labels[:, 0], own, settings.unknown.share),
        *_calibrate(seen, labels == own.labels[:, None]),
    )
    return ConfidenceFit(
        confidence,
        Outcomes(
            own, labels[:, 0], confidence.chance(seen[:, 0]), confidence.is_unknown(clean, labels[:, 0])
        ),
        clean,
    )


def _folds(truth: Truth, count: int, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The images to score, and those to leave out of training: none, if each class has one source."""
    dealt = deal(truth, count, seed)
    for fold in np.unique(dealt):
        held = np.flatnonzero(dealt == fold)
        yield held, held if len(held) < len(dealt) else held[:0]


def _calibrate(seen: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, float]:
    """A logistic regression. Two imagined images, one right and one wrong, keep it from certainty."""
    weights = np.append(np.full(right.size, 1 / min(right.shape[1], PICTURES_PER_TRIAL)), [0.5, 0.5])
    seen = seen.reshape(right.size, -1)
    mean, spread = seen.mean(axis=0), seen.std(axis=0) + 0.1
    inputs = np.pad((seen - mean) / spread, [(0, 2), (0, 0)])
    fitted = LogisticRegression(solver="newton-cholesky").fit(
        inputs, np.append(right, [True, False]), weights
    )
    slopes = fitted.coef_[0] / spread
    return slopes, float(fitted.intercept_[0] - slopes @ mean)
