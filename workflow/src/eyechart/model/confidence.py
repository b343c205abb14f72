"""How far to trust a label: a calibrated score, and whether the picture is unknown."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eyechart.core.predictions import Ranking
from eyechart.core.truth import Truth
from eyechart.model.novelty import FAR, Novelty

_TINY = np.finfo(np.float32).tiny


@dataclass(frozen=True)
class Confidence:
    novelty: Novelty
    limit: np.ndarray | float  # By class, or one for all. A picture beyond every class's limit is unknown.
    weights: np.ndarray  # Of the three `signs`, in the log odds that a label is right.
    offset: float

    def weigh(self, found: Ranking, features: np.ndarray) -> np.ndarray:
        """Calibrate the scores of whole pictures (...) in place, and return which of them are unknown."""
        distances = self.novelty(features)
        chance = self.chance(signs(found, distances))
        others = found.scores[..., 1:] + _TINY
        found.scores[..., 1:] = others / np.nansum(others, axis=-1, keepdims=True) * (1 - chance[..., None])
        found.scores[..., 0] = chance
        return self.is_unknown(distances)

    def is_unknown(self, distances: np.ndarray) -> np.ndarray:
        return (distances - self.limit).min(axis=-1) > 0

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


def distance_limits(distances: np.ndarray, truth: Truth, share: float) -> np.ndarray:
    """For each class, the distance that at most that share of its further images will exceed.

    `distances` are (images, classes), and out of fold. The limit is a quantile of a class's own distances.
    If it has too few sources to show that quantile, the limit is at least that of a normal distribution.
    """
    own = distances[np.arange(len(distances)), truth.labels]
    own = np.where(own < FAR, own, distances.min(axis=1))  # No image was left of its class to measure from.
    members = {label: truth.labels == label for label in np.unique(truth.labels).tolist()}
    pooled = sum(own[each].var() * each.sum() for each in members.values()) / max(len(own) - len(members), 1)
    limits = np.zeros(distances.shape[1])
    for label, each in members.items():
        sources = len(np.unique(truth.sources[each]))
        level = np.ceil((sources + 1) * (1 - share) - 1e-9) / sources
        limits[label] = np.quantile(own[each], min(level, 1), method="inverted_cdf")
        if level > 1:
            reach = special.ndtri(1 - share) * np.sqrt(max(pooled, own[each].var()) * (1 + 1 / sources))
            limits[label] = max(limits[label], own[each].mean() + reach)
    return limits
