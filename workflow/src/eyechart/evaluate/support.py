"""Support measures how strongly the blocks of each source vote for a class."""

from typing import NamedTuple

import numpy as np

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import ABSENT, levels_with_blocks
from eyechart.core.truth import Truth
from eyechart.rectify.rule import DIGITS, Weights

RANKED = ("separation", "occlusion")  # The kinds of block, each with the relation of its name.


class Support(NamedTuple):
    """The shares of blocks that vote for a class. A unit is a source, averaged over all of its pictures.

    A source with images both in and out of the class is a unit on each side.
    """

    separation: np.ndarray
    occlusion: np.ndarray
    member: np.ndarray  # Whether the unit belongs to the class.
    source: np.ndarray

    @classmethod
    def of(cls, votes: np.ndarray, truth: Truth, label: int, blocks: Blocks) -> "Support":
        """Compute the support for `label` from votes of shape (repeats, images, levels, views)."""
        scored = (votes[0, :, :, -1] != ABSENT).any(axis=1)
        agree = votes[:, scored][:, :, levels_with_blocks(votes[0])] == label
        keys, units = np.unique((2 * truth.sources + (truth.labels == label))[scored], return_inverse=True)
        separation, occlusion = (
            np.round(np.bincount(units, agree[..., views].mean(axis=(0, 2, 3))) / np.bincount(units), DIGITS)
            for views in (blocks.separation, blocks.occlusion)
        )
        return cls(separation, occlusion, keys % 2 == 1, keys // 2)

    def rho(self, blocks: Blocks, weights: Weights) -> np.ndarray:
        separation = weights.separation * blocks.grid**2 * self.separation
        return np.round(separation + weights.occlusion * len(blocks.masks) * self.occlusion, DIGITS - 2)


def classes_to_test(votes: np.ndarray, truth: Truth) -> list[int]:
    """Return the positive class or, without one, every class that was scored."""
    if truth.positive is not None:
        return [truth.positive]
    return np.unique(truth.labels[votes[0, :, 0, 0] != ABSENT]).tolist()
