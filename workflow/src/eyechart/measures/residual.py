"""The noise measure: what a small Gaussian filter removes."""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image

# The 3 x 3 Gaussian with sigma 1: weights of a side neighbour and of a corner.
SIDE, CORNER = np.exp([-0.5, -1]) / (1 + 2 * np.exp(-0.5)) ** 2


def noise(images: ArrayLike) -> Values:
    """Mean absolute difference from the 3 x 3 Gaussian, in grey levels: uint8 (n, h, w) -> (n,)."""
    return each_image(_mean_residual, checked_images(images))


def _mean_residual(image: Pixels) -> float:
    if min(image.shape) < 3:
        return 0.0
    # Differences from the centre are taken in integers, where brightness cancels exactly.
    grey = image.astype(np.int16)
    centre = 4 * grey[1:-1, 1:-1]
    beside = grey[:, :-2] + grey[:, 2:]
    sides = beside[1:-1] + grey[:-2, 1:-1] + grey[2:, 1:-1] - centre
    corners = beside[:-2] + beside[2:] - centre
    return float(np.abs(np.float32(SIDE) * sides + np.float32(CORNER) * corners).mean())
