"""Outer folds to score in and inner folds to tune in, split by source."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from eyechart.predict.votes import NEVER, Folds
from eyechart.scores import Truth


def deal(truth: Truth, parts: int, seed: int) -> np.ndarray:
    """A part for each image: stratified by class, with every source in one part."""
    dealt = np.zeros(len(truth.labels), int)
    parts = min(parts, np.bincount(truth.labels).max(), len(np.unique(truth.sources)))
    if parts > 1:
        splitter = StratifiedGroupKFold(parts, shuffle=True, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # A class smaller than `parts`.
            for part, (_, rows) in enumerate(splitter.split(dealt, truth.labels, truth.sources)):
                dealt[rows] = part
    return dealt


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
