"""ImageNet-C's weather."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from eyechart.core.jit import compiled
from eyechart.core.pixels import resize, with_channels
from eyechart.degrade.imagenet_c.arrays import NUDGE, layered, streaked, truncated, zoomed

_SNOW = (  # The noise's mean, zoom and threshold; the streaks' radius and sigma; the plain image's share.
    (0.1, 3, 0.5, 10, 4, 0.8),
    (0.2, 2, 0.5, 12, 4, 0.7),
    (0.55, 4, 0.9, 12, 8, 0.7),
    (0.55, 4.5, 0.85, 12, 8, 0.65),
    (0.55, 2.5, 0.85, 12, 12, 0.55),
)


def snow(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    mean, zoom, threshold, radius, sigma, plain = _SNOW[severity - 1]
    noise = zoomed(mean + 0.3 * rng.standard_normal(image.shape[:2], np.float32), zoom)
    flakes = streaked(truncated(255 * noise * (noise >= threshold)), radius, sigma, rng.uniform(-135, -45))
    pixels = image.astype(np.float32)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image
    whitened = cv2.max(pixels, _like(image, 1.5 * grey + 127.5))
    blended = cv2.addWeighted(image, plain, whitened, 1 - plain, 0, dtype=cv2.CV_32F)
    return truncated(blended + _like(image, flakes + flakes[::-1, ::-1]))


def frost(image: np.ndarray, severity: int, rng: Generator, photographs: Sequence[np.ndarray]) -> np.ndarray:
    """A photograph that is too small for the image is enlarged first."""
    image_weight, frost_weight = ((1, 0.4), (0.8, 0.6), (0.7, 0.7), (0.65, 0.7), (0.6, 0.75))[severity - 1]
    photograph, (height, width) = photographs[int(rng.integers(len(photographs)))], image.shape[:2]
    if (factor := max((height + 1) / photograph.shape[0], (width + 1) / photograph.shape[1])) > 1:
        photograph = resize(photograph, np.ceil(factor * np.array(photograph.shape[:2])).astype(int).tolist())
    top, left = rng.integers(np.array(photograph.shape[:2]) - (height, width))
    layer = with_channels(photograph[None, top : top + height, left : left + width], image.ndim == 3)[0]
    return cv2.addWeighted(image, image_weight, layer, frost_weight, NUDGE - 0.5)  # OpenCV rounds.


def fog(image: np.ndarray, severity: int, rng: Generator) -> np.ndarray:
    strength, decay = ((1.5, 2), (2, 2), (2.5, 1.7), (2.5, 1.5), (3, 1.4))[severity - 1]
    side = 2 ** (max(*image.shape[:2], 2) - 1).bit_length()
    heights = rng.random((side, side), np.float32) - np.float32(0.5)
    _diamond_square(heights, decay)
    low, high, peak = float(heights.min()), float(heights.max()), int(image.max()) / 255
    haze = _like(image, heights[: image.shape[0], : image.shape[1]] - low)
    kept = peak / (peak + strength)
    haze_weight = 255 * kept * strength / (high - low)
    return truncated(cv2.addWeighted(image, kept, haze, haze_weight, 0, dtype=cv2.CV_32F))


def brightness(image: np.ndarray, severity: int) -> np.ndarray:
    """Adding to the value of HSV scales all channels alike, and makes black grey."""
    added, result = 255 * (0.1, 0.2, 0.3, 0.4, 0.5)[severity - 1], np.empty_like(image)
    values = np.arange(256)
    gains = np.minimum(values + added, 255) / np.maximum(values, 1)
    _brighten(layered(image), gains.astype(np.float32), layered(result))
    return result


def _like(image: np.ndarray, layer: np.ndarray) -> np.ndarray:
    """Convert a grey layer to float32, with as many channels as the image."""
    layer = layer.astype(np.float32, copy=False)
    return cv2.cvtColor(layer, cv2.COLOR_GRAY2RGB) if image.ndim == 3 else layer


@compiled
def _brighten(image: np.ndarray, gains: np.ndarray, result: np.ndarray) -> None:
    height, width, channels = image.shape
    for y in range(height):
        for x in range(width):
            value = max(image[y, x, 0], image[y, x, channels // 2], image[y, x, channels - 1])
            for channel in range(channels):
                result[y, x, channel] = gains[value] * (image[y, x, channel] if value else 1) + NUDGE


@compiled
def _diamond_square(heights: np.ndarray, decay: float) -> None:
    """Turn noise into a landscape that wraps around: each point is the mean of four, plus some noise."""
    side = len(heights)
    wrap, half, roughness = side - 1, side // 2, 1.0
    heights[0, 0] = 0
    while half:
        for row in range(half, side, 2 * half):
            above, below = heights[row - half], heights[(row + half) & wrap]
            for column in range(half, side, 2 * half):
                left, right = column - half, (column + half) & wrap
                corners = above[left] + above[right] + below[left] + below[right]
                heights[row, column] = corners / 4 + roughness * heights[row, column]
        for row in range(0, side, half):
            above, line, below = heights[(row - half) & wrap], heights[row], heights[(row + half) & wrap]
            for column in range(0 if row & half else half, side, 2 * half):
                left, right = (column - half) & wrap, (column + half) & wrap
                beside = above[column] + below[column] + line[left] + line[right]
                line[column] = beside / 4 + roughness * line[column]
        half, roughness = half // 2, roughness / decay**2
