"""ImageNet-C's digital corruptions."""

import functools

import cv2
import numpy as np
from numpy.random import Generator
from scipy import fft

from eyechart.core.jit import compiled
from eyechart.degrade.imagenet_c.arrays import NUDGE, layered, truncated
from eyechart.degrade.steps.compression import through_jpeg

# The gain and sigma of the displacements and the shift of the corners, in units of 244 px at a side of 224.
_ELASTIC = ((2, 0.7, 0.1), (2, 0.08, 0.2), (0.05, 0.01, 0.02), (0.07, 0.01, 0.02), (0.12, 0.01, 0.02))


def contrast(image: np.ndarray, severity: int) -> np.ndarray:
    factor = (0.4, 0.3, 0.2, 0.1, 0.05)[severity - 1]
    means = np.array(cv2.mean(image)[: layered(image).shape[2]])
    return cv2.LUT(image, truncated((np.arange(256)[:, None, None] - means) * factor + means))


def elastic_transform(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    """Warp the image. All lengths scale with its shorter side, as do the three points that are moved."""
    height, width = image.shape[:2]
    gain, sigma, shift = np.array(_ELASTIC[severity - 1]) * 244 * min(height, width) / 224
    reach = max(min(height, width) // 3, 1)
    points = np.array([width // 2, height // 2]) + reach * np.array([(1, 1), (1, -1), (-1, -1)])
    moved = points + rng.uniform(-shift, shift, points.shape)
    matrix = cv2.getAffineTransform(points.astype(np.float32), moved.astype(np.float32))
    pixels = image.astype(np.float32)
    warped = cv2.warpAffine(pixels, matrix, (width, height), borderMode=cv2.BORDER_REFLECT_101)

    spectra = fft.dctn(2 * rng.random((2, height, width), np.float32) - 1, axes=(1, 2))
    spectra *= np.float32(gain) * _smoothing(height, sigma)[:, None] * _smoothing(width, sigma)
    across, down = fft.idctn(spectra, axes=(1, 2))
    across += np.arange(width, dtype=np.float32)
    down += np.arange(height, dtype=np.float32)[:, None]
    return truncated(cv2.remap(warped, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT))


def pixelate(image: np.ndarray, severity: int) -> np.ndarray:
    share, result = (0.6, 0.5, 0.4, 0.3, 0.25)[severity - 1], np.empty_like(image)
    rows, columns = _boxes(image.shape[0], share), _boxes(image.shape[1], share)
    _average_boxes(layered(image), *rows, *columns, layered(result))
    return result


def jpeg_compression(image: np.ndarray, severity: int) -> np.ndarray:
    return through_jpeg(image, (25, 18, 15, 10, 7)[severity - 1])


@functools.lru_cache(maxsize=32)
def _smoothing(length: int, sigma: float) -> np.ndarray:
    """Return the gain of each DCT cosine under a Gaussian that ends at three sigma, with mirrored borders."""
    taps = np.arange(-int(3 * sigma + 0.5), int(3 * sigma + 0.5) + 1)
    weights = np.exp(-0.5 * (taps / sigma) ** 2)
    cosines = np.cos(np.pi / length * np.outer(np.arange(length), taps))
    return (cosines * weights / weights.sum()).sum(axis=1).astype(np.float32)


@functools.lru_cache(maxsize=32)
def _boxes(length: int, share: float) -> tuple[np.ndarray, np.ndarray]:
    """Return where each box starts when a side is shrunk, and where it starts when it is enlarged again.

    They are Pillow's, except that it can lose a pixel whose centre lies exactly between two boxes.
    """
    count = max(int(length * share), 1)
    doubled = 2 * length * np.arange(count + 1) + count
    return doubled // (2 * count), (doubled - 1) // (2 * count)


@compiled
def _average_boxes(
    image: np.ndarray,
    rows: np.ndarray,
    to_rows: np.ndarray,
    columns: np.ndarray,
    to_columns: np.ndarray,
    result: np.ndarray,
) -> None:
    channels = image.shape[2]
    lines, results = image.reshape(len(image), -1), result.reshape(len(image), -1)
    sums = np.empty(lines.shape[1], np.int32)
    for band in range(len(rows) - 1):
        sums[:] = 0
        for line in lines[rows[band] : rows[band + 1]]:
            for index in range(len(sums)):
                sums[index] += line[index]
        first = results[to_rows[band]]
        for box in range(len(columns) - 1):
            weight = 1 / ((rows[band + 1] - rows[band]) * (columns[box + 1] - columns[box]))
            for channel in range(channels):
                total = 0
                for column in range(columns[box], columns[box + 1]):
                    total += sums[column * channels + channel]
                for column in range(to_columns[box], to_columns[box + 1]):
                    first[column * channels + channel] = total * weight + 0.5 + NUDGE
        for line in results[to_rows[band] + 1 : to_rows[band + 1]]:
            for index in range(len(first)):
                line[index] = first[index]
