"""Outer folds to score in and inner folds to tune in, split by source."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eyechart.core.predictions import ABSENT
from eyechart.core.truth import Truth

if TYPE_CHECKING:
    import pandas as pd

# An image is free to go into any fold, is on the user's test side, or is idle.
# An idle image is not trained on, because it looks like a test image.
FREE, TEST, IDLE = 0, 1, 2
# The outer fold of an image that is not scored: on the training side of the user's split, or idle.
NEVER, UNUSED = -1, -2


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Folds:
    outer: np.ndarray  # (repeats, images): the fold in which each image is scored.
    tuning: np.ndarray  # The images that take part in inner folds.
    inner: np.ndarray  # (repeats, tuning images): their inner fold.

    @property
    def cross_validated(self) -> bool:
        """Whether every image is scored in turn, rather than only the test side of the user's split."""
        return bool((self.outer >= 0).all())

    def splits(self) -> Iterator[Split]:
        for repeat, folds in enumerate(self.outer):
            for fold in np.unique(folds[folds >= 0]).tolist():
                train = np.flatnonzero((folds != fold) & (folds != UNUSED))
                yield Split(repeat, fold, train, np.flatnonzero(folds == fold))

    def trainable(self) -> np.ndarray:
        """All images, or the training side of the user's split."""
        return np.flatnonzero(self.cross_validated | (self.outer[0] == NEVER))

    def first_repeat(self) -> "Folds":
        return Folds(self.outer[:1], self.tuning, self.inner[:1])


class Votes(NamedTuple):
    """A candidate's best class for every view, in the outer and the inner folds. Selection needs no more."""

    outer: np.ndarray  # (repeats, images, levels, views), each from a fit that never saw its source.
    inner: np.ndarray  # (repeats, outer folds, tuning images, levels, views), blind to the outer fold too.

    @classmethod
    def of_trained(cls, votes: np.ndarray, folds: Folds) -> "Votes":
        """Spread over the folds the votes (images, levels, views) of a subject that no fold refits."""
        outer = np.where((folds.outer >= 0)[..., None, None], votes, ABSENT)
        visible = folds.inner[:, None] != np.arange(folds.outer.max() + 1)[:, None]
        return cls(outer, np.where(visible[..., None, None], votes[folds.tuning], ABSENT))


def deal(truth: Truth, parts: int, seed: int) -> np.ndarray:
    """Assign each image to a part, keeping sources whole and spreading those of each class evenly.

    The sizes of the sources are ignored, since balancing them too would leave nothing to chance.
    """
    keys = truth.sources * len(truth.classes) + truth.labels
    _, first, unit = np.unique(keys, return_index=True, return_inverse=True)
    units, assigned = truth.take(first), np.zeros(len(first), int)
    parts = min(parts, np.bincount(units.labels).max(), len(np.unique(units.sources)))
    if parts > 1:
        from sklearn.model_selection import StratifiedGroupKFold  # Slow to import.

        splitter = StratifiedGroupKFold(parts, shuffle=True, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # A class smaller than `parts`.
            for part, (_, rows) in enumerate(splitter.split(assigned, units.labels, units.sources)):
                assigned[rows] = part
    return assigned[unit]


def sides_of(manifest: "pd.DataFrame") -> np.ndarray:
    return np.select([manifest["split"] == "test", manifest["idle"]], [TEST, IDLE], FREE)


def make_folds(
    truth: Truth, sides: np.ndarray, *, folds: int, repeats: int, seed: int, tuning_images: int | None = None
) -> Folds:
    """Make repeated cross-validation folds or, where the user has a test side, their one split.

    The inner folds of an outer fold are the other folds, which lets two outer folds share each inner fit.
    """
    rng, free, split = np.random.default_rng(seed), np.flatnonzero(sides == FREE), (sides == TEST).any()
    outer = np.tile(np.where(sides == IDLE, UNUSED, 0), (1 if split else repeats, 1))
    inner = outer.copy()
    for repeat in range(len(outer) if len(free) else 0):
        assigned = deal(truth.take(free), folds, int(rng.integers(2**31)))
        outer[repeat, free], inner[repeat, free] = (NEVER, assigned + 1) if split else (assigned, assigned)
    tuning = free[subsample(truth.labels[free], tuning_images or len(free), 5 * folds, seed)]
    return Folds(outer, tuning, inner[:, tuning])


def subsample(strata: np.ndarray, size: int, floor: int, seed: int) -> np.ndarray:
    """Choose at most `size` rows: first up to `floor` of each stratum, and then in proportion to size."""
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    _, stratum, counts = np.unique(strata[shuffled], return_inverse=True, return_counts=True)
    rank = np.argsort(np.argsort(stratum, kind="stable")) - (counts.cumsum() - counts)[stratum]
    return np.sort(shuffled[np.lexsort(((rank + 0.5) / counts[stratum], rank.clip(max=floor)))[:size]])


def subsample_sides(labels: np.ndarray, sides: np.ndarray, size: int, floor: int, seed: int) -> np.ndarray:
    """Apply `subsample` to each side of the user's split, so that a small test side stays whole."""
    parts = np.flatnonzero(sides == TEST), np.flatnonzero(sides == FREE)
    return np.sort(np.concatenate([rows[subsample(labels[rows], size, floor, seed)] for rows in parts]))
