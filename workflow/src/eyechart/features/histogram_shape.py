"""Shape of orientation histograms (SOH): how symmetric and how smooth the edge directions are.

The two sides of a pen stroke face opposite ways, so a line drawing has a histogram of signed
orientations whose halves are alike, and free curves make it smooth. This is a reconstruction from the
description in Xu et al. (2021), section 3.2. The authors' exact recipe was not available.

There are two histograms of 72 bins: one is weighted by the gradient's magnitude, and one counts strong edges.
Each gives four measures of how alike its halves are, by Procrustes and chi-square distances, and six of
smoothness.
"""

import cv2
import numpy as np

from eyechart.core.jit import compiled
from eyechart.features.batches import checked_boxes, checked_images, whole

BINS = 72  # Bins are centred on multiples of 5 degrees, so that axes and diagonals fall in their middle.
MARGIN = 2  # A pixel counts only if its 5 x 5 Sobel kernel lies inside the image.
BIN_EDGE_SLOPES = tuple(np.tan((np.arange(BINS // 8) + 0.5) * 2 * np.pi / BINS))  # In the first octant.


def soh(images: np.ndarray) -> np.ndarray:
    """Measure the symmetry and smoothness of two orientation histograms of each image.

    The first histogram weights each pixel by its gradient magnitude. The second counts edge pixels, which
    are those with at least a quarter of the largest magnitude.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 20). Each histogram gives four measures of symmetry and then six of smoothness.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.soh(images).shape
    (2, 20)
    """
    return soh_of_boxes(images, whole(images))[:, 0]


def soh_of_boxes(images: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Compute `soh` for every box of every image, as (n, boxes, 20). The boxes share one gradient."""
    images = checked_images(images)
    interiors = (checked_boxes(boxes, images) + MARGIN * np.array([1, 1, -1, -1])).clip(0)
    histograms = np.zeros((len(images), len(interiors), 2, BINS), np.int64)
    for image, counts in zip(images, histograms, strict=True):
        dx = cv2.Sobel(image, cv2.CV_16S, 1, 0, ksize=5)
        dy = cv2.Sobel(image, cv2.CV_16S, 0, 1, ksize=5)
        bins, magnitudes = _polar(dx.ravel(), dy.ravel())
        _count(bins.reshape(image.shape), magnitudes.reshape(image.shape), interiors, counts)
    shapes = _shape(histograms)
    return shapes.reshape(len(images), len(interiors), 2 * shapes.shape[-1])


@compiled
def _polar(dx: np.ndarray, dy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the orientation bins and rounded magnitudes.

    Comparing slopes is exact, and much cheaper than arctan.
    """
    bins = np.empty(dx.size, np.uint8)
    magnitudes = np.empty(dx.size, np.uint16)
    for i in range(dx.size):
        x, y = float(dx[i]), float(dy[i])
        run, rise = max(abs(x), abs(y)), min(abs(x), abs(y))
        step = 0.0
        for slope in BIN_EDGE_SLOPES:
            step += 1.0 if rise > slope * run else 0.0
        step = BINS / 4 - step if abs(y) > abs(x) else step
        step = BINS / 2 - step if x < 0 else step
        step = BINS - step if (y < 0) & (step > 0) else step
        bins[i] = np.int32(step)
        magnitudes[i] = np.int32(np.sqrt(x * x + y * y) + 0.5)
    return bins, magnitudes


@compiled
def _count(bins: np.ndarray, magnitudes: np.ndarray, boxes: np.ndarray, histograms: np.ndarray) -> None:
    for box in range(len(boxes)):
        top, left, bottom, right = boxes[box]
        rows = range(top, min(bottom, len(bins)))
        largest = 1
        for y in rows:
            row = magnitudes[y, left:right]
            for x in range(row.size):
                largest = max(largest, row[x])
        weighted, edges = histograms[box, 0], histograms[box, 1]
        for y in rows:
            row, row_bins = magnitudes[y, left:right], bins[y, left:right]
            for x in range(row.size):
                weighted[row_bins[x]] += row[x]
                edges[row_bins[x]] += 4 * row[x] >= largest


def _shape(counts: np.ndarray) -> np.ndarray:
    """Turn (..., BINS) counts into four measures of symmetry and six of smoothness, all 0 if uniform."""
    counts = np.where(counts.any(axis=-1, keepdims=True), counts, 1)
    shares = counts / counts.sum(axis=-1, keepdims=True)
    smoothed = (np.roll(shares, 1, -1) + 2 * shares + np.roll(shares, -1, -1)) / 4
    first, second = np.split(shares, 2, axis=-1)
    drift = np.cumsum(shares - 1 / BINS, axis=-1)
    measures = [
        _procrustes(BINS * first, BINS * second),
        _procrustes(2 * first.cumsum(axis=-1), 2 * second.cumsum(axis=-1)),
        _chi_square(first, second),
        _chi_square(*np.split(smoothed, 2, axis=-1)),
        np.abs(shares - np.roll(shares, 1, -1)).sum(axis=-1),
        _chi_square(shares, smoothed),
        _chi_square(shares, np.full_like(shares, 1 / BINS)),
        drift.std(axis=-1),
        np.ptp(drift, axis=-1),
        shares.max(axis=-1) - 1 / BINS,
    ]
    return np.stack(measures, axis=-1)


def _procrustes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the distance between two curves over [0, 1] after the best shift, scaling and rotation."""
    x = np.linspace(-0.5, 0.5, first.shape[-1])
    a, b = (curve - curve.mean(axis=-1, keepdims=True) for curve in (first, second))
    aligned = (x * x + a * b).sum(axis=-1) ** 2 + (x * (b - a)).sum(axis=-1) ** 2
    return 1 - aligned / ((x * x + a * a).sum(axis=-1) * (x * x + b * b).sum(axis=-1))


def _chi_square(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    total = first + second
    return ((first - second) ** 2 / np.where(total > 0, total, 1)).sum(axis=-1)
