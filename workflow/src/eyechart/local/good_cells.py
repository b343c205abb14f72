"""Scoring a cell by its distance to the nearest good one, as PatchCore does (Roth et al., 2022)."""

from dataclasses import dataclass

import numpy as np

from eyechart.local.examples import UPRIGHT, Examples

SAMPLE = 40_000  # The cells that are kept are chosen from this many.
ROUNDS, KEPT_EACH = 8, 250
DIRECTIONS = 64  # Distances are taken along this many principal directions.
SHRINKAGE = 0.1  # This is added to the variance along each.
FLOOR = 1e-3  # It keeps the logarithm of a distance finite.


@dataclass(frozen=True)
class GoodCells:
    """It needs no defects to learn from."""

    mean: np.ndarray  # (d,)
    whitener: np.ndarray  # (d, directions)
    kept: np.ndarray  # (cells, directions), whitened.

    @classmethod
    def fit(cls, examples: Examples, good: np.ndarray, seed: int) -> "GoodCells":
        """Each round keeps the cells of a new sample that lie furthest from all that are kept so far."""
        cells = examples.sample(good, UPRIGHT, SAMPLE, np.random.default_rng(seed))
        mean, spread = scaler_of(cells)
        variances, directions = np.linalg.eigh(np.cov(((cells - mean) / spread).T))
        whitener = (directions / np.sqrt(variances + SHRINKAGE) / spread[:, None])[:, -DIRECTIONS:]
        points = (cells - mean) @ (whitener := whitener.astype(np.float32))
        kept = points[:KEPT_EACH]
        for part in np.array_split(points[KEPT_EACH:], ROUNDS - 1):
            kept = np.vstack([kept, part[np.argsort(-_nearest(part, kept), kind="stable")[:KEPT_EACH]]])
        return cls(mean, whitener, kept)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """Map cells (..., d) to the logarithm of their squared distance, as (..., 1)."""
        points = (cells - self.mean).reshape(-1, len(self.mean)) @ self.whitener
        return np.log(_nearest(points, self.kept).clip(min=FLOOR)).reshape(*cells.shape[:-1], 1)


def scaler_of(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the spread. A floor keeps a backbone's nearly silent channels from being blown up."""
    spread = cells.std(axis=0)
    return cells.mean(axis=0), spread + 0.05 * spread.mean() + np.float32(1e-6)


def _nearest(points: np.ndarray, kept: np.ndarray) -> np.ndarray:
    halves = points @ kept.T
    halves -= np.square(kept).sum(axis=1) / 2
    return np.square(points).sum(axis=1) - 2 * halves.max(axis=1)
