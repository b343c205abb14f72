"""The pictures that a repair learns from. Each degraded one has its clean twin, so no label is needed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.core.pixels import with_channels
from eyechart.core.predictions import CLEAN
from eyechart.degrade.pictures import Pictures

# The pixels per level to fit on and to choose on. Mirrored and cropped views make up for too few images.
FITTING_PIXELS, CHOOSING_PIXELS = 288 * 224**2, 64 * 224**2
MOST_VIEWS = 8
LEAST_CROP = 0.6  # A crop keeps at least this share of an image's sides.


@dataclass(frozen=True)
class TrainingPairs:
    pictures: Pictures
    rows: Sequence[int]
    pixels: int

    @property
    def views(self) -> int:
        return min(max(self.pixels // (len(self.rows) * math.prod(self.pictures.frame.shape)), 1), MOST_VIEWS)

    def of(self, mode: str, levels: Sequence[int]) -> np.ndarray:
        """Return RGB pictures (levels, n, height, width, 3), ordered by view and then by image."""
        shape, views = self.pictures.frame.shape, self.views
        batch = np.empty((len(levels), views, len(self.rows), *shape, 3), np.uint8)
        for index, row in enumerate(self.rows):
            image = np.asarray(self.pictures.read(row))
            for view in range(views):
                pictures = self.pictures.of_image(_view(image, view, row), {mode: levels})[mode]
                batch[:, view, index] = with_channels(pictures, colour=True)
        return batch.reshape(len(levels), -1, *shape, 3)

    def clean(self) -> np.ndarray:
        return self.of(CLEAN, [1])[0]


def _view(image: np.ndarray, view: int, seed: int) -> np.ndarray:
    """Return the image itself as view 0, and a crop of it otherwise. Odd views are mirrored."""
    if not view:
        return image
    rng, size = np.random.default_rng([seed, view]), np.array(image.shape[:2])
    height, width = kept = np.ceil(size * rng.uniform(LEAST_CROP, 1)).astype(int)
    top, left = rng.integers(size - kept + 1)
    return np.ascontiguousarray(image[top : top + height, left : left + width][:, :: -1 if view % 2 else 1])
