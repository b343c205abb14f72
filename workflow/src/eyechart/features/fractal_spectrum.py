"""`fra`: the multi-fractal spectrum (Xu, Ji and Fermüller, 2009)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyechart.core.jit import compiled
from eyechart.features.batches import Pixels, Values, checked_images, each_image, whole
from eyechart.features.histograms import interiors

LEVELS = 26
# These are the widths of a density level for intensity, gradient energy and Laplacian energy.
LEVEL_WIDTHS = np.array([0.02, 0.2, 0.2])
FLAT_DENSITY = 2  # It lies in the middle of level 13, where rounding cannot move it.
WINDOWS = (1, 3, 5)
MARGIN = 1 + max(WINDOWS) // 2
GRID_SIZES = 4  # Box counting uses squares of 1, 2, 4 and 8 pixels.


def fra(images: ArrayLike) -> Values:
    """Compute the multi-fractal spectrum of each image.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 78). The values are box-counting dimensions, of 26 density levels for each of three measures.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.fra(images).shape
    (2, 78)
    """
    return fra_of_boxes(images, whole(images))[:, 0]


def fra_of_boxes(images: ArrayLike, boxes: ArrayLike) -> Values:
    """Compute `fra` for every box of every image, as (n, boxes, 78)."""
    images = checked_images(images)
    inner = interiors(boxes, images, MARGIN)

    def describe(image: Pixels) -> Values:
        spectra = np.zeros((len(inner), len(LEVEL_WIDTHS), LEVELS))
        if inner.any():
            for index, measure in enumerate(_measures(image)):
                sets = _level_sets(measure, LEVEL_WIDTHS[index])
                for spectrum, (top, left, bottom, right) in zip(spectra, inner.tolist(), strict=True):
                    _fit_dimensions(sets, top, left, bottom - top, right - left, spectrum[index])
        return spectra.reshape(len(inner), len(LEVEL_WIDTHS) * LEVELS)

    return each_image(describe, images, len(inner), len(LEVEL_WIDTHS) * LEVELS)


def _slope_weights(sides: ArrayLike) -> Values:
    """Return the weights whose product with y is the least-squares slope of y against log(side)."""
    centred = np.log(sides) - np.log(sides).mean()
    return centred / (centred @ centred)


DENSITY_WEIGHTS = _slope_weights(WINDOWS)


def _measures(image: Pixels) -> tuple[NDArray[np.int32], ...]:
    """Return the intensity, gradient energy and Laplacian energy of the interior.

    Each has 1 added, so that its logarithm exists.
    """
    grey = image.astype(np.int32)
    centre, north, south = grey[1:-1, 1:-1], grey[:-2, 1:-1], grey[2:, 1:-1]
    west, east = grey[1:-1, :-2], grey[1:-1, 2:]
    gradient = (east - west) ** 2 + (south - north) ** 2
    laplacian = (north + south + west + east - 4 * centre) ** 2
    return centre + 1, gradient + 1, laplacian + 1


def _level_sets(measure: NDArray[np.int32], level_width: float) -> NDArray[np.uint32]:
    """Give each pixel a word in which only the bit of its density level is set."""
    logs = _window_sums(measure)
    return _level_bits(np.log(logs, out=logs), level_width)


@compiled
def _window_sums(measure: NDArray[np.int32]) -> Values:
    """Sum the concentric squares around each pixel where all of them fit, as (windows, h, w)."""
    reach = WINDOWS[-1] // 2
    height, width = measure.shape[0] - 2 * reach, measure.shape[1] - 2 * reach
    sums = np.empty((3, height, width))
    for y in range(height):
        for x in range(width):
            middle = outer = 0
            for i in range(5):
                for j in range(5):
                    outer += measure[y + i, x + j]
            for i in range(1, 4):
                for j in range(1, 4):
                    middle += measure[y + i, x + j]
            sums[0, y, x] = measure[y + 2, x + 2]
            sums[1, y, x] = np.int32(middle)
            sums[2, y, x] = np.int32(outer)
    return sums


@compiled
def _level_bits(logs: Values, level_width: float) -> NDArray[np.uint32]:
    _, height, width = logs.shape
    bits = np.empty((height, width), np.uint32)
    per_width = 1 / level_width
    for y in range(height):
        for x in range(width):
            density = 0.0
            for window in range(len(WINDOWS)):
                density += DENSITY_WEIGHTS[window] * logs[window, y, x]
            level = int((density - FLAT_DENSITY) * per_width + (LEVELS + 1) / 2)
            bits[y, x] = 1 << min(max(level, 0), LEVELS - 1)
    return bits


@compiled
def _fit_dimensions(
    sets: NDArray[np.uint32], top: int, left: int, height: int, width: int, dimensions: Values
) -> None:
    """Add the slope of log(occupied squares) against log(1 / side) to `dimensions`, for each level set.

    A square's word is the OR of its pixels' words, so one pass coarsens all 26 sets.
    """
    sizes = GRID_SIZES
    while sizes > 1 and min(height, width) < 1 << (sizes - 1):
        sizes -= 1
    if sizes == 1:
        return
    largest = 1 << (sizes - 1)
    height, width = height // largest * largest, width // largest * largest
    squares = np.empty(height * width, np.uint32)
    for y in range(height):
        source, target = sets[top + y, left:], squares[y * width :]
        for x in range(width):
            target[x] = source[x]
    for size in range(sizes):
        weight = ((sizes - 1) / 2 - size) * 12 / (sizes**3 - sizes)
        for level in range(LEVELS):
            occupied = np.uint32(0)
            for square in range(height * width):
                occupied = np.uint32(occupied + (squares[square] >> level & 1))
            dimensions[level] += weight * np.log2(max(int(occupied), 1))
        height, width = height // 2, width // 2
        coarser = np.empty(height * width, np.uint32)
        for y in range(height):
            upper = squares[4 * y * width :]
            lower = squares[(4 * y + 2) * width :]
            target = coarser[y * width :]
            for x in range(width):
                target[x] = upper[2 * x] | upper[2 * x + 1] | lower[2 * x] | lower[2 * x + 1]
        squares = coarser
