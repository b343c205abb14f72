"""What the steps of one picture share."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import cv2
import numpy as np

from eyechart.degrade.scene import Scene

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
        return self.rng.standard_normal(shape, np.float32)

    def binned(self, pixels: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
        """Add noise to pixels that each average several of the sensor's.

        `outcomes` (256, draws) is what each grey becomes under each of `DRAWS`. Clipping shifts its mean,
        which no averaging undoes.
        """
        greys, outcomes = as_bytes(pixels), outcomes.astype(np.float32)
        mean, spread = (cv2.LUT(greys, each) for each in (outcomes.mean(axis=1), outcomes.std(axis=1)))
        return mean + spread / np.float32(self.binning) * self.normal(greys.shape)


def as_bytes(pixels: np.ndarray) -> np.ndarray:
    """Round and clip to uint8."""
    return pixels if pixels.dtype == np.uint8 else cv2.convertScaleAbs(np.maximum(pixels, 0))
