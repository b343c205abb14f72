"""What the steps of one picture share."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import NormalDist

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from eyechart.degrade.scene import Scene

POOL, RUN = 2**17, 509  # A run is short and of an odd length, so that no pattern of rows or colours repeats.
GREYS = np.arange(256, dtype=np.float32)
_QUANTILES = np.array([NormalDist().inv_cdf((index + 0.5) / 64) for index in range(64)], np.float32)
DRAWS = _QUANTILES / _QUANTILES.std()  # Equally likely values of a standard normal variable.


@dataclass
class Shot:
    scene: Scene
    level: int
    pitch: float = 1  # These two are those of the `View` that the steps act on.
    binning: float = 1

    @cached_property
    def rng(self) -> np.random.Generator:
        return self.scene.random(self.level)

    @property
    def image_rng(self) -> np.random.Generator:
        """A new generator for what an image keeps at every level, such as the direction of a smear."""
        return self.scene.random(level=0)

    def normal(self, shape: tuple[int, ...]) -> np.ndarray:
        """Standard normal values, as runs from random places of one pool. That is ten times as quick."""
        size, runs = math.prod(shape), _runs()
        return runs[self.rng.integers(len(runs), size=-(-size // RUN))].ravel()[:size].reshape(shape)

    def binned(self, pixels: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """Add noise to pixels that each average several of the sensor's.

        `outcomes` (256, draws) is what each grey becomes under each of `DRAWS`. Clipping shifts its mean,
        which no averaging undoes.
        """
        outcomes = outcomes.astype(np.float32)
        return self.drawn(pixels, outcomes.mean(axis=1), outcomes.std(axis=1) / np.float32(self.binning))

    def drawn(self, pixels: np.ndarray, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """Replace each grey by a normal value, whose mean and spread these two tables give."""
        greys = as_bytes(pixels)
        values = self.normal(greys.shape)
        values *= cv2.LUT(greys, spreads)
        values += cv2.LUT(greys, means)
        return values


def as_bytes(pixels: np.ndarray) -> np.ndarray:
    """Round and clip to uint8."""
    return pixels if pixels.dtype == np.uint8 else cv2.addWeighted(pixels, 1, pixels, 0, 0, dtype=cv2.CV_8U)


@cache
def _runs() -> np.ndarray:
    pool = np.random.default_rng(0).standard_normal(POOL, np.float32)
    return sliding_window_view((pool - pool.mean()) / pool.std(), RUN)
