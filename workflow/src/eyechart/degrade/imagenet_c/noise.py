"""ImageNet-C's three kinds of noise."""

import functools

import numpy as np
from numpy.random import Generator
from scipy import special

from eyechart.degrade.imagenet_c.arrays import truncated

# Noise is looked up by random quantile, which is several times quicker than drawing it.
QUANTILES, POISSON_QUANTILES = 2**16, 2**12


def gaussian_noise(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    steps = _normal_steps((0.08, 0.12, 0.18, 0.26, 0.38)[severity - 1])
    return (steps.take(_quantiles(image, rng)) + image).clip(0, 255).astype(np.uint8)


def shot_noise(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    table = _poisson_table((60, 25, 12, 5, 3)[severity - 1])
    return table.take(image * np.int32(POISSON_QUANTILES) + _quantiles(image, rng) % POISSON_QUANTILES)


def impulse_noise(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    tail = round(QUANTILES * (0.03, 0.06, 0.09, 0.17, 0.27)[severity - 1] / 2)
    quantiles = _quantiles(image, rng)
    return image * (quantiles >= tail) | (quantiles >= QUANTILES - tail) * np.uint8(255)


def _quantiles(image: np.ndarray, rng: Generator) -> np.ndarray:
    """Draw a random uint16 for each value of the image."""
    words = rng.bit_generator.random_raw(image.size // 4 + 1)
    return words.view(np.uint16)[: image.size].reshape(image.shape)


@functools.cache
def _normal_steps(deviation: float) -> np.ndarray:
    """Tabulate the noise in whole grey levels, since adding noise and truncating is adding its floor."""
    normal = special.ndtri((np.arange(QUANTILES) + 0.5) / QUANTILES)
    return np.floor(255 * deviation * normal).astype(np.int16)


@functools.cache
def _poisson_table(photons: int) -> np.ndarray:
    """Tabulate the noisy value by grey level and quantile. `photons` is the count at white."""
    at_most = special.pdtr(np.arange(photons), np.arange(256)[:, None] * photons / 255)
    quantiles = (np.arange(POISSON_QUANTILES) + 0.5) / POISSON_QUANTILES
    return truncated(np.array([np.searchsorted(row, quantiles) for row in at_most]) * 255 / photons)
