"""Scoring a cell by a network with one hidden layer, which has learnt from defects."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

NEVER = -30.0  # The log odds of a kind of defect that the network has not seen.


@dataclass(frozen=True)
class CellNetwork:
    hidden_weights: np.ndarray  # (d, units)
    hidden_offsets: np.ndarray
    weights: np.ndarray  # (units, kinds of defect)
    offsets: np.ndarray

    @classmethod
    def mean_of(cls, members: Sequence["CellNetwork"]) -> "CellNetwork":
        """The one network that gives, for each kind, the mean log odds of the members that know it."""
        knows = np.array([each.offsets != NEVER for each in members])
        shares = (knows / knows.sum(axis=0).clip(min=1)).astype(np.float32)
        offsets = (shares * [each.offsets for each in members]).sum(axis=0)
        return cls(
            np.hstack([each.hidden_weights for each in members]),
            np.hstack([each.hidden_offsets for each in members]),
            np.vstack([each.weights * share for each, share in zip(members, shares, strict=True)]),
            np.where(knows.any(axis=0), offsets, NEVER).astype(np.float32),
        )

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """Map cells (..., d) to the log odds of each kind of defect against a good cell."""
        hidden = cells.reshape(-1, cells.shape[-1]) @ self.hidden_weights + self.hidden_offsets
        return (np.maximum(hidden, 0) @ self.weights + self.offsets).reshape(*cells.shape[:-1], -1)
