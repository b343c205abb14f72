"""The scale measure: at which Laplacian-of-Gaussian scale pixels respond most strongly.

Filtering happens in the cosine basis, which mirrors the image at its borders. There the Laplacian is one
product that all scales share and that removes brightness exactly. Each Gaussian is separable, so it folds
into the inverse transform, which then needs only the frequencies that this scale lets through. Even
frequencies are symmetric about the middle of an axis and odd ones antisymmetric, so transforming them apart
for one quadrant gives all four at half the cost. Fine scales pass the most frequencies, and lie so close
together that half of them are mixed from the others.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.fft import dctn

from eyechart.core.jit import compiled
from eyechart.features.batches import Counts, Pixels, Values, checked_images, each_image

SIGMAS = 2.1214 * np.sqrt(2) ** np.linspace(-4, 8, 49)
CUTOFF = 5  # Frequency times sigma. Beyond it a filter passes about a ten-thousandth of its peak.
MOST_SAMPLES = 128  # The limit per axis. Larger images are filtered whole and read at evenly spread pixels.
FINE = 21  # The number of fine scales, of which only every other one is filtered.
FILTERED = np.append(SIGMAS[:FINE:2], SIGMAS[FINE:])

Floats = NDArray[np.float32]


def scale(images: ArrayLike) -> Values:
    """Find the scale at which each pixel responds most strongly, and average its index.

    This is the mean of the Gaussian that maximum likelihood fits to the histogram of the indices.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n,), from 0 to 48. Halving the size of a texture lowers it by up to 8.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import measures
    >>> fine = np.random.default_rng(0).integers(0, 256, (32, 32), np.uint8)
    >>> coarse = fine[:8, :8].repeat(4, axis=0).repeat(4, axis=1)
    >>> of_fine, of_coarse = measures.scale([fine, coarse])
    >>> bool(of_fine < of_coarse)
    True
    """
    return each_image(_mean_strongest_scale, checked_images(images))


def _mean_strongest_scale(image: Pixels) -> float:
    height, width = image.shape
    laplacian = dctn((image - image.min()).astype(np.float32), norm="ortho")
    laplacian *= (_frequencies(height)[:, None] ** 2 + _frequencies(width) ** 2).astype(np.float32)
    padded = np.pad(laplacian, [(0, height % 2), (0, width % 2)])
    by_parity = np.array([padded[row::2, column::2] for row, column in np.ndindex(2, 2)])

    indices = _strongest_scales(by_parity, *_syntheses(height), *_syntheses(width), _mixtures())
    # The middle line of an odd side is its own mirror image, and must count once.
    rows, columns = min(height, MOST_SAMPLES), min(width, MOST_SAMPLES)
    total = sum(
        indices[2 * lower + right, : (rows + 1 - lower) // 2, : (columns + 1 - right) // 2].sum()
        for lower, right in np.ndindex(2, 2)
    )
    return float(total / (rows * columns))


@compiled
def _strongest_scales(
    by_parity: Floats, down: Floats, kept_down: Counts, across: Floats, kept_across: Counts, mixtures: Floats
) -> NDArray[np.int32]:
    """Return (4, rows, columns) indices for the top left quadrant and the other three, mirrored onto it."""
    shape = 4, down.shape[-1], across.shape[-1]
    parts = np.empty((len(down), *shape), np.float32)
    strongest, indices = np.zeros(shape, np.float32), np.zeros(shape, np.int32)
    passed, lines = by_parity.copy(), np.empty((by_parity.shape[1], shape[2]), np.float32)
    for index in range(len(down)):
        rows, columns = kept_down[index], kept_across[index]
        if columns < passed.shape[2]:
            passed = np.ascontiguousarray(passed[:, :rows, :columns])
        for part in range(4):
            np.dot(passed[part][:rows], across[index, part % 2][:columns], lines[:rows])
            np.dot(down[index, part // 2][:rows].T, lines[:rows], parts[index, part])
    fine, anchors = mixtures.shape
    mixed = mixtures @ parts[:anchors].reshape(anchors, -1)
    for index in range(len(SIGMAS)):
        terms = mixed[index].reshape(4, -1) if index < fine else parts[index - fine + anchors].reshape(4, -1)
        _keep_strongest(terms, index, strongest.reshape(4, -1), indices.reshape(4, -1))
    return indices


@compiled
def _keep_strongest(parts: Floats, index: int, strongest: Floats, indices: NDArray[np.int32]) -> None:
    for quadrant in range(4):
        down, across = np.float32(1 - 2 * (quadrant // 2)), np.float32(1 - 2 * (quadrant % 2))
        for i in range(parts.shape[1]):
            response = abs(parts[0, i] + across * parts[1, i] + down * (parts[2, i] + across * parts[3, i]))
            best, best_index = strongest[quadrant, i], indices[quadrant, i]
            indices[quadrant, i] = np.int32(index) if response > best else best_index
            strongest[quadrant, i] = max(response, best)


def _frequencies(length: int) -> Values:
    return np.pi * np.arange(length) / length


@cache
def _mixtures() -> Floats:
    """The weights that mix each fine filter from every other one, to within 0.03% of its peak."""
    squares = np.square(SIGMAS[:FINE] * np.linspace(0, np.pi * np.sqrt(2), 500)[:, None])
    filters = squares * np.exp(-squares / 2)
    return np.ascontiguousarray(np.linalg.lstsq(filters[:, ::2], filters)[0].T, np.float32)


@lru_cache(maxsize=4)
def _syntheses(length: int) -> tuple[Floats, Counts]:
    """The matrices that smooth one axis and return its first half to pixels, and how many rows each needs.

    Their shape is (scales, parity, frequencies, samples). Each carries a factor of sigma, so two axes give
    the sigma squared that makes scales comparable.
    """
    samples = min(length, MOST_SAMPLES)
    pixels = (2 * np.arange((samples + 1) // 2) + 1) * length // (2 * samples)
    frequencies = np.pi / length * np.arange(length + length % 2).reshape(-1, 2).T[..., None]
    cosines = np.sqrt(2 / length) * np.cos(frequencies * (pixels + 0.5))
    cosines[0, 0] /= np.sqrt(2)
    matrices = np.zeros((len(FILTERED), *cosines.shape), np.float32)
    passed = np.count_nonzero(frequencies[0] * FILTERED <= CUTOFF, axis=0)
    for matrix, sigma, rows in zip(matrices, FILTERED, passed, strict=True):
        matrix[:, :rows] = sigma * np.exp(-0.5 * (sigma * frequencies[:, :rows]) ** 2) * cosines[:, :rows]
    return matrices, passed
