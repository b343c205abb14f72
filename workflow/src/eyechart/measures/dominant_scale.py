"""The scale measure: at which Laplacian-of-Gaussian scale pixels respond most strongly.

Filtering happens in the cosine basis, which mirrors the image at its borders. There the Laplacian is one
product that all scales share and that removes brightness exactly. Each Gaussian is separable, so it folds
into the inverse transform, which then needs only the frequencies that this scale lets through.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.fft import dctn

from eyechart.features.batches import Pixels, Values, checked_images, each_image

SIGMAS = 2.1214 * np.sqrt(2) ** np.linspace(-4, 8, 49)
CUTOFF = 5  # Frequency times sigma. Beyond it a filter passes about a ten-thousandth of its peak.
MOST_SAMPLES = 128  # Per axis. Larger images are filtered whole and read at evenly spread pixels.


def scale(images: ArrayLike) -> Values:
    """Mean index, 0 to 48, of each pixel's strongest scale: uint8 (n, h, w) -> (n,).

    This is the mean of the Gaussian fitted to their histogram by maximum likelihood. Halving the size of a
    texture lowers it by up to 8.
    """
    return each_image(_mean_strongest_scale, checked_images(images))


def _mean_strongest_scale(image: Pixels) -> float:
    height, width = image.shape
    laplacian = dctn((image - image.min()).astype(np.float32), norm="ortho")
    laplacian *= (_frequencies(height)[:, None] ** 2 + _frequencies(width) ** 2).astype(np.float32)

    shape = min(height, MOST_SAMPLES), min(width, MOST_SAMPLES)
    strongest, indices = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
    for index, (down, across) in enumerate(zip(_syntheses(height), _syntheses(width), strict=True)):
        response = np.abs(down.T @ laplacian[: len(down), : len(across)] @ across)
        np.maximum(indices, (response > strongest) * np.uint8(index), out=indices)
        np.maximum(strongest, response, out=strongest)
    return float(indices.mean())


def _frequencies(length: int) -> Values:
    return np.pi * np.arange(length) / length


@lru_cache(maxsize=4)
def _syntheses(length: int) -> list[NDArray[np.float32]]:
    """Per scale, the (frequencies, samples) matrix that smooths one axis and returns it to pixels.

    Each carries a factor of sigma, so two axes give the sigma squared that makes scales comparable.
    """
    samples = min(length, MOST_SAMPLES)
    pixels = (2 * np.arange(samples) + 1) * length // (2 * samples)
    frequencies = _frequencies(length)[:, None]
    cosines = np.sqrt(2 / length) * np.cos(frequencies * (pixels + 0.5))
    cosines[0] /= np.sqrt(2)
    matrices = []
    for sigma in SIGMAS:
        passed = np.count_nonzero(frequencies * sigma <= CUTOFF)
        gains = sigma * np.exp(-0.5 * (sigma * frequencies[:passed]) ** 2)
        matrices.append((gains * cosines[:passed]).astype(np.float32))
    return matrices
