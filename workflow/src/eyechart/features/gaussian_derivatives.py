"""Gaussian smoothing and derivatives on grids that flips and quarter turns map onto themselves."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from eyechart.core.jit import compiled

Floats = NDArray[np.float32]
REACH = 3.5  # Where the Gaussian is cut off, in sigmas.
LONGEST_DENSE = 512  # Up to this side, multiplying by the zeros of a matrix is faster than skipping them.


def smooth(planes: Floats, sigma: float, step: float = 1, least: int = 1) -> Floats:
    """Smooth planes (count, h, w) with a Gaussian, and sample them every `step` pixels on a centred grid.

    The grid has at least `least` samples a side. Beyond its borders a plane is mirrored.
    """
    count, height, width = planes.shape
    down, across = _smoother(height, sigma, step, least), _smoother(width, sigma, step, least)
    if max(height, width) > LONGEST_DENSE:
        return np.array([down.T @ plane @ across for plane in planes], order="C")
    return down.T @ (planes.reshape(-1, width) @ across).reshape(count, height, -1)


@lru_cache(maxsize=256)
def _smoother(length: int, sigma: float, step: float, least: int) -> Any:
    """The (pixels, samples) matrix that smooths one axis."""
    samples = max(int(length / step), least)
    positions = (length - 1) / 2 + (np.arange(samples) - (samples - 1) / 2) * step
    radius = int(REACH * sigma) + 1
    pixels = np.floor(positions).astype(int) + np.arange(-radius, radius + 1)[:, None]
    distances = np.abs(pixels - positions) / sigma
    weights = np.exp(-0.5 * distances**2) * (distances <= REACH)
    mirrored = np.minimum(pixels % (2 * length), (-1 - pixels) % (2 * length))
    places = mirrored.ravel(), np.tile(np.arange(samples), len(pixels))
    weights /= weights.sum(axis=0)
    matrix = sparse.csr_array((weights.ravel(), places), (length, samples), np.float32)
    return matrix if length > LONGEST_DENSE else matrix.toarray()


@compiled
def derivatives(plane: Floats, sigma: float, margin: int) -> Floats:
    """Return Lx, Ly, Lxx + Lyy, Lxx - Lyy and 2 Lxy as (5, inner pixels), each times sigma to its order.

    The weights across each difference make the error of these 3 x 3 stencils the same in all directions.
    """
    height, width = plane.shape[0] - 2 * margin, plane.shape[1] - 2 * margin
    jet = np.empty((5, height, width), np.float32)
    first, second = np.float32(sigma / 12), np.float32(sigma**2)
    for y in range(height):
        above, row = plane[y + margin - 1, margin - 1 :], plane[y + margin, margin - 1 :]
        below = plane[y + margin + 1, margin - 1 :]
        for x in range(width):
            falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
            jet[0, y, x] = first * (np.float32(4) * (row[x + 2] - row[x]) + falling + rising)
            jet[1, y, x] = first * (np.float32(4) * (below[x + 1] - above[x + 1]) + falling - rising)
        for x in range(width):
            centre = row[x + 1] + row[x + 1]
            across, down = row[x] + row[x + 2] - centre, above[x + 1] + below[x + 1] - centre
            falling, rising = above[x] + below[x + 2] - centre, below[x] + above[x + 2] - centre
            jet[2, y, x] = second / np.float32(6) * (np.float32(4) * (across + down) + falling + rising)
            jet[3, y, x] = second * (across - down)
            jet[4, y, x] = second / np.float32(2) * (falling - rising)
    return jet.reshape(5, -1)
