"""Outer folds to score in and inner folds to tune in, split by source."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eyechart.core.predictions import ABSENT
from eyechart.core.settings import Settings
from eyechart.core.truth import Truth

if TYPE_CHECKING:
    import pandas as pd

NEVER = -1  # The outer fold of an image on the training side of the user's split.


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
        """Whether every image is scored in turn, as against the one test side of the user's split."""
        return bool((self.outer != NEVER).all())

    def splits(self) -> Iterator[Split]:
        for repeat, folds in enumerate(self.outer):
            for fold in np.unique(folds[folds != NEVER]).tolist():
                yield Split(repeat, fold, np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))

    def trainable(self) -> np.ndarray:
        """All images, or the training side of the user's split."""
        return np.flatnonzero(self.cross_validated | (self.outer[0] == NEVER))

    def first_repeat(self) -> "Folds":
        return Folds(self.outer[:1], self.tuning, self.inner[:1])


class Votes(NamedTuple):
    """What a choice among candidates needs of each: its best class for every view, in both kinds of fold."""

    outer: np.ndarray  # (repeats, images, levels, views), each from a fit that never saw its source.
    inner: np.ndarray  # (repeats, outer folds, tuning images, levels, views), blind to the outer fold too.

    @classmethod
    def of_trained(cls, votes: np.ndarray, folds: Folds) -> "Votes":
        """From the votes (images, levels, views) of a subject that is the same in every fold."""
        outer = np.where((folds.outer != NEVER)[..., None, None], votes, ABSENT)
        visible = folds.inner[:, None] != np.arange(folds.outer.max() + 1)[:, None]
        return cls(outer, np.where(visible[..., None, None], votes[folds.tuning], ABSENT))


def deal(truth: Truth, parts: int, seed: int) -> np.ndarray:
    """A part for each image: stratified by class, with every source in one part."""
    dealt = np.zeros(len(truth.labels), int)
    parts = min(parts, np.bincount(truth.labels).max(), len(np.unique(truth.sources)))
    if parts > 1:
        from sklearn.model_selection import (
            StratifiedGroupKFold,  # Slow to import, and most jobs only read folds.
        )

        splitter = StratifiedGroupKFold(parts, shuffle=True, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # A class smaller than `parts`.
            for part, (_, rows) in enumerate(splitter.split(dealt, truth.labels, truth.sources)):
                dealt[rows] = part
    return dealt


def test_side(manifest: "pd.DataFrame") -> np.ndarray:
    return (manifest["split"] == "test").to_numpy()


def folds_of(manifest: "pd.DataFrame", settings: Settings) -> Folds:
    options = {"folds": settings.folds, "repeats": settings.repeats, "seed": settings.seed}
    return make_folds(
        Truth.of(manifest), test_side(manifest), **options, tuning_images=settings.tuning.images
    )


def make_folds(
    truth: Truth,
    held_out: np.ndarray,
    *,
    folds: int,
    repeats: int,
    seed: int,
    tuning_images: int | None = None,
) -> Folds:
    """Repeated cross-validation or, where the user has `held_out` images, their one split.

    The inner folds of an outer fold are the other folds, which lets two outer folds share each inner fit.
    """
    rng = np.random.default_rng(seed)
    free = np.flatnonzero(~held_out)
    outer = np.zeros((1 if held_out.any() else repeats, len(held_out)), int)
    inner = outer.copy()
    for repeat in range(len(outer) if len(free) else 0):
        dealt = deal(truth.take(free), folds, int(rng.integers(2**31)))
        outer[repeat, free], inner[repeat, free] = (NEVER, dealt + 1) if held_out.any() else (dealt, dealt)
    tuning = free[subsample(truth.labels[free], tuning_images or len(free), 5 * folds, seed)]
    return Folds(outer, tuning, inner[:, tuning])


def subsample(labels: np.ndarray, size: int, floor: int, seed: int) -> np.ndarray:
    """About `size` rows, with the classes in proportion but at least `floor` of each that has them."""
    if len(labels) <= size:
        return np.arange(len(labels))
    order = np.random.default_rng(seed).permutation(len(labels))
    members = (order[labels[order] == label] for label in np.unique(labels))
    return np.sort(np.concatenate([rows[: max(size * len(rows) // len(labels), floor)] for rows in members]))


def subsample_sides(labels: np.ndarray, held_out: np.ndarray, size: int, floor: int, seed: int) -> np.ndarray:
    """`subsample` on each side of the user's split, so that a small test side stays whole."""
    sides = np.flatnonzero(held_out), np.flatnonzero(~held_out)
    return np.sort(np.concatenate([rows[subsample(labels[rows], size, floor, seed)] for rows in sides]))
