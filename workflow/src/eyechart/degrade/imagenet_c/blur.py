"""ImageNet-C's four kinds of blur."""

import functools

import cv2
import numpy as np
from numpy.random import Generator

from eyechart.core.jit import compiled
from eyechart.degrade.imagenet_c.arrays import layered, streaked, truncated, zoomed


def defocus_blur(image: np.ndarray, severity: int) -> np.ndarray:
    disc = _disc(*((3, 0.1), (4, 0.5), (6, 0.5), (8, 0.5), (10, 0.5))[severity - 1])
    return truncated(cv2.filter2D(image.astype(np.float32), -1, disc))


def glass_blur(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    sigma, reach, passes = ((0.7, 1, 2), (0.9, 2, 1), (1, 2, 3), (1.1, 3, 2), (1.5, 4, 2))[severity - 1]
    sources = np.arange(image.shape[0] * image.shape[1], dtype=np.int32).reshape(image.shape[:2])
    _scatter(sources, rng.integers(-reach, reach, (passes, *sources.shape, 2), np.int16), reach)
    pixels = layered(_gaussian(image, sigma)).reshape(sources.size, -1)
    return _gaussian(pixels.take(sources, axis=0).reshape(image.shape), sigma)


def motion_blur(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    radius, sigma = ((10, 3), (15, 5), (15, 8), (15, 12), (20, 15))[severity - 1]
    return truncated(streaked(image, radius, sigma, rng.uniform(-45, 45)))


def zoom_blur(image: np.ndarray, severity: int) -> np.ndarray:
    """The factors are NumPy's range, as in the original: by rounding, the first severity reaches 1.11."""
    stop, step = ((1.11, 0.01), (1.16, 0.01), (1.21, 0.02), (1.26, 0.02), (1.31, 0.03))[severity - 1]
    factors = np.arange(1, stop, step)
    total = image * np.uint16(2)  # The image counts twice: as itself and as its zoom by 1.
    for factor in factors[1:]:
        total += zoomed(image, factor)
    return (total // (len(factors) + 1)).astype(np.uint8)


@functools.cache
def _disc(radius: int, edge: float) -> np.ndarray:
    """The original's kernel. Smoothing mirrors the edge of its grid, so the two largest sum to over one."""
    half = max(radius, 8)
    disc = (np.hypot(*np.ogrid[-half : half + 1, -half : half + 1]) <= radius).astype(np.float32)
    kernel = cv2.GaussianBlur(disc / disc.sum(), (3 if radius <= 8 else 5,) * 2, edge)
    used = kernel.max(axis=0) > 1e-12
    return kernel[used][:, used]


def _gaussian(image: np.ndarray, sigma: float) -> np.ndarray:
    side = 2 * int(4 * sigma + 0.5) + 1
    blurred = cv2.GaussianBlur(image.astype(np.float32), (side, side), sigma, borderType=cv2.BORDER_REPLICATE)
    return truncated(blurred)


@compiled
def _scatter(sources: np.ndarray, offsets: np.ndarray, reach: int) -> None:
    """Starting at the bottom right, give each pixel the value of one nearby, which may have moved already."""
    height, width = sources.shape
    for moves in offsets:
        for row in range(height - reach, reach, -1):
            for column in range(width - reach, reach, -1):
                sources[row, column] = sources[row + moves[row, column, 0], column + moves[row, column, 1]]
