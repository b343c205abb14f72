"""How far to trust a label: a calibrated score, and whether the picture is unknown."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eyechart.core.predictions import Ranking
from eyechart.core.truth import Truth
from eyechart.model.novelty import Novelty

_TINY = np.finfo(np.float32).tiny


@dataclass(frozen=True)
class Confidence:
    novelty: Novelty
    limit: np.ndarray | float  # A picture is unknown beyond this distance. It is by answer, or one for all.
    weights: np.ndarray  # Of the three `signs`, in the log odds that a label is right.
    offset: float

    def weigh(self, found: Ranking, features: np.ndarray) -> np.ndarray:
        """Calibrate the scores of whole pictures (...) in place, and return which of them are unknown."""
        distances = self.novelty(features)
        chance = self.chance(signs(found, distances))
        others = found.scores[..., 1:] + _TINY
        found.scores[..., 1:] = others / np.nansum(others, axis=-1, keepdims=True) * (1 - chance[..., None])
        found.scores[..., 0] = chance
        return self.is_unknown(distances, found.votes)

    def is_unknown(self, distances: np.ndarray, answers: np.ndarray) -> np.ndarray:
        """From each picture's distances to all classes, and the class that it was given."""
        return distances.min(axis=-1) > np.broadcast_to(self.limit, distances.shape[-1])[answers]

    def chance(self, seen: np.ndarray) -> np.ndarray:
        return special.expit(seen @ self.weights + self.offset)


def signs(found: Ranking, distances: np.ndarray) -> np.ndarray:
    """What speaks for each label, (..., 3): its lead in score, its lead in nearness, and its distance.

    The distances let even a classifier whose scores are all 0 or 1 tell the sure from the unsure.
    """
    odds = np.log(found.scores + _TINY)
    chosen = found.classes[..., :1] == np.arange(distances.shape[-1])
    own, rival = (np.where(side, distances, np.inf).min(axis=-1) for side in (chosen, ~chosen))
    lead = odds[..., 0] - np.nanmax(odds[..., 1:], axis=-1)
    return np.stack([np.arcsinh(lead / 4), np.tanh(rival - own), own], axis=-1)


def distance_limits(distances: np.ndarray, answers: np.ndarray, truth: Truth, share: float) -> np.ndarray:
    """For each answer, the distance beyond which a picture is unknown. From images that were out of fold.

    All limits start where that share of all images lies beyond them. Each class that would be flagged more
    often then raises the limits of the answers that its images get. A varied class thus leaves the other
    limits narrow, which is what keeps foreign pictures out.
    """
    limits = np.full(len(truth.classes), _quantile(distances, share))
    for label in np.argsort(np.bincount(truth.labels), kind="stable"):
        if len(rows := np.flatnonzero(truth.labels == label)):
            excess = distances[rows] - limits[answers[rows]]
            accepted = rows[excess <= _quantile(excess, share)]
            np.maximum.at(limits, answers[accepted], distances[accepted])
    return limits


def _quantile(values: np.ndarray, share: float) -> float:
    """The value that at most that share of further ones will exceed, or the highest if there are too few."""
    rank = int(np.ceil((len(values) + 1) * (1 - share)))
    return float(np.sort(values)[min(rank, len(values)) - 1])
