"""How far to trust a label: a calibrated score, and whether the picture is unknown.

With n images, the share of a class that is called unknown can be held to no less than one in n + 1.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eyechart.core.intervals import upper_quantile
from eyechart.core.predictions import Ranking
from eyechart.core.truth import Truth
from eyechart.model.novelty import Novelty

TINY = np.finfo(np.float32).tiny
LEAD_SCALE = 4.0  # A lead in log odds counts in full up to about this, and ever less beyond it.
AS_SCORED = (
    np.array([LEAD_SCALE, 0, 0]),
    0.0,
)  # These weights and this offset keep the lead of a score as it is.


@dataclass(frozen=True)
class Confidence:
    novelty: Novelty
    limit: np.ndarray | float  # The distance that makes a picture unknown, by answer or one for all.
    weights: np.ndarray  # The weight of each of the three cues in the log odds that a label is right.
    offset: float

    def weigh(self, ranking: Ranking, features: np.ndarray) -> np.ndarray:
        """Calibrate the scores of whole pictures (...) in place, and return which of them are unknown."""
        distances = self.novelty(features)
        chance = self.chance(cues_for(ranking, distances))
        others = ranking.scores[..., 1:] + TINY
        ranking.scores[..., 1:] = others / np.nansum(others, axis=-1, keepdims=True) * (1 - chance[..., None])
        ranking.scores[..., 0] = chance
        return self.is_unknown(distances, ranking.votes)

    def is_unknown(self, distances: np.ndarray, answers: np.ndarray) -> np.ndarray:
        """Tell which pictures are unknown, from their distances to all classes and their predicted class."""
        return distances.min(axis=-1) > np.broadcast_to(self.limit, distances.shape[-1])[answers]

    def chance(self, cues: np.ndarray) -> np.ndarray:
        return special.expit(cues @ self.weights + self.offset)


def cues_for(ranking: Ranking, distances: np.ndarray) -> np.ndarray:
    """Return three cues (..., 3) for each label: its lead in score, its lead in nearness, and its distance.

    The distances let even a classifier whose scores are all 0 or 1 tell sure labels from unsure ones.
    """
    odds = np.log(ranking.scores + TINY)
    chosen = ranking.classes[..., :1] == np.arange(distances.shape[-1])
    distance, rival = (np.where(side, distances, np.inf).min(axis=-1) for side in (chosen, ~chosen))
    lead = odds[..., 0] - np.nanmax(odds[..., 1:], axis=-1)
    return np.stack([np.arcsinh(lead / LEAD_SCALE), np.tanh(rival - distance), distance], axis=-1)


def distance_limits(distances: np.ndarray, answers: np.ndarray, truth: Truth, share: float) -> np.ndarray:
    """Learn from out-of-fold images, for each answer, the distance beyond which a picture is unknown.

    All limits start where `share` of all images lies beyond them. Each class that would be flagged more
    often then raises the limits of the answers that its images get. A varied class thus leaves the other
    limits narrow, which is what keeps foreign pictures out.
    """
    limits = np.full(len(truth.classes), upper_quantile(distances, share))
    for label in np.argsort(np.bincount(truth.labels), kind="stable"):
        if len(rows := np.flatnonzero(truth.labels == label)):
            excess = distances[rows] - limits[answers[rows]]
            accepted = rows[excess <= upper_quantile(excess, share)]
            np.maximum.at(limits, answers[accepted], distances[accepted])
    return limits
