"""How far to trust a label: a calibrated score, and whether the picture is unknown."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eyechart.core.predictions import Predictions
from eyechart.model.novelty import Novelty

_TINY = np.finfo(np.float32).tiny


@dataclass(frozen=True)
class Doubt:
    novelty: Novelty
    limit: float  # A picture that is further than this from every class is unknown.
    weights: np.ndarray  # Of the three `signs`, in the log odds that a label is right.
    offset: float

    def weigh(self, found: Predictions, features: np.ndarray) -> np.ndarray:
        """Calibrate the scores of whole pictures (...) in place, and return which of them are unknown."""
        distances = self.novelty(features)
        chance = self.chance(signs(found, distances))
        others = found.scores[..., 1:] + _TINY
        found.scores[..., 1:] = others / np.nansum(others, axis=-1, keepdims=True) * (1 - chance[..., None])
        found.scores[..., 0] = chance
        return distances.min(axis=-1) > self.limit

    def chance(self, seen: np.ndarray) -> np.ndarray:
        return special.expit(seen @ self.weights + self.offset)


def signs(found: Predictions, distances: np.ndarray) -> np.ndarray:
    """What speaks for each label, (..., 3): its lead in score, its lead in nearness, and its distance.

    The distances let even a classifier whose scores are all 0 or 1 tell the sure from the unsure.
    """
    odds = np.log(found.scores + _TINY)
    chosen = found.classes[..., :1] == np.arange(distances.shape[-1])
    own, rival = (np.where(side, distances, np.inf).min(axis=-1) for side in (chosen, ~chosen))
    lead = odds[..., 0] - np.nanmax(odds[..., 1:], axis=-1)
    return np.stack([np.arcsinh(lead / 4), np.tanh(rival - own), own], axis=-1)


def distance_limit(distances: np.ndarray, share: float) -> float:
    """What at most that share of further images will exceed, given those of some unseen ones."""
    rank = int(np.ceil((len(distances) + 1) * (1 - share)))
    return float(np.sort(distances)[min(rank, len(distances)) - 1])
