"""The corruptions share these operations on arrays."""

import cv2
import numpy as np

from eyechart.core.jit import compiled

NUDGE = 1e-3  # This keeps 199.99998, which is float32 for 200, from being truncated to 199.


def truncated(values: np.ndarray) -> np.ndarray:
    """Truncate grey levels to uint8. The values are overwritten."""
    values += NUDGE
    return np.clip(values, 0, 255, out=values).astype(np.uint8)


def layered(image: np.ndarray) -> np.ndarray:
    """View a grey or colour image as (height, width, channels)."""
    return image.reshape(*image.shape[:2], -1)


def zoomed(image: np.ndarray, factor: float) -> np.ndarray:
    """Enlarge the middle of the image bilinearly to the full size. Corners map to corners, as in SciPy."""
    size = np.array(image.shape[1::-1])
    kept = np.ceil(size / factor)
    enlarged = np.rint(kept * factor)
    step = (kept - 1) / np.maximum(enlarged - 1, 1)
    start = (size - kept) // 2 + (enlarged - size) // 2 * step
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = np.column_stack([np.diag(step), start])
    return cv2.warpAffine(image, matrix, size.tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def streaked(image: np.ndarray, radius: int, sigma: float, degrees: float) -> np.ndarray:
    """Blur as ImageMagick's motion blur does, and return float32.

    The kernel is half a Gaussian along a line of 2 x radius + 1 whole pixels.
    """
    taps, angle = np.arange(2 * radius + 1), np.deg2rad(degrees)
    weights = np.exp(-0.5 * (taps / sigma) ** 2)
    taps = taps[weights > 1e-5]
    offsets = np.ceil(np.outer([np.sin(angle), np.cos(angle)], taps) - 0.5).astype(np.int64)
    (top, left), (bottom, right) = -offsets.min(axis=1), offsets.max(axis=1)
    padded = cv2.copyMakeBorder(image, top, bottom, left, right, cv2.BORDER_REPLICATE)
    result = np.zeros((len(image), image[0].size), np.float32)
    _add_shifted(
        padded.reshape(len(padded), -1).astype(np.float32),
        offsets[0] + top,
        (offsets[1] + left) * layered(image).shape[2],
        (weights[taps] / weights.sum()).astype(np.float32),
        result,
    )
    return result.reshape(image.shape)


@compiled
def _add_shifted(
    padded: np.ndarray, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, result: np.ndarray
) -> None:
    for row in range(len(result)):
        line = result[row]
        for tap in range(len(weights)):
            weight, source = weights[tap], padded[row + rows[tap], columns[tap] :]
            for index in range(len(line)):
                line[index] += weight * source[index]
