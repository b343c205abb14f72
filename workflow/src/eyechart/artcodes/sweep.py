"""Split a grey picture into ink and paper in many ways, since no one threshold suits every marker.

Each way treats dark and light alike, so a picture and its negative give the same trees.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from eyechart.artcodes.tree import Tree, region_tree

MIN_CONTRAST = 16  # Grey levels. A fainter picture is treated as if it had this much.
MIN_AREA = 4  # Pixels. Anything smaller is a speck.


class Denoised(NamedTuple):
    values: np.ndarray  # float32, with mid-grey at 0.
    grain: float  # The standard deviation of the noise that is left.
    min_area: int  # Smoothing makes specks larger.


class Split(NamedTuple):
    """The tree at one threshold, and which of its nodes may be ink."""

    tree: Tree
    ink: np.ndarray


def denoised(grey: np.ndarray) -> Denoised:
    """Smooth a (height, width) picture until its noise is small beside its contrast."""
    values = grey.astype(np.float32) - 127.5
    # This kernel ignores upright edges, and the median size of its response is about 4 noise sigmas.
    bend = np.array([1, -2, 1], np.float32)
    noise = float(np.median(np.abs(cv2.sepFilter2D(values, -1, bend, bend)[::5, ::5]))) / 4
    contrast = max(float(np.ptp(cv2.blur(values, (5, 5)))), MIN_CONTRAST)
    sigma = min(max(6 * noise / contrast, 0.5), 3)
    return Denoised(
        values=cv2.GaussianBlur(values, (0, 0), sigma),
        grain=noise / (2 * np.sqrt(np.pi) * sigma),
        min_area=max(round(8 * sigma**2), MIN_AREA),
    )


def global_splits(picture: Denoised, steps: int) -> Iterator[Split]:
    """Yield splits at evenly spaced thresholds between the darkest and the lightest value."""
    values, grain, min_area = picture
    low, high = float(values.min()), float(values.max())
    span = max(high - low - 8 * grain, MIN_CONTRAST)  # Noise adds about 4 sigmas at each end.
    for share in np.linspace(-0.5, 0.5, steps + 2)[1:-1]:
        tree = region_tree(values, (low + high) / 2 + share * span, min_area)
        yield Split(tree, np.ones(len(tree), bool))


def local_splits(picture: Denoised, radius: int, offsets: Sequence[float]) -> Iterator[Split]:
    """Yield splits below and above the local mean, which follows uneven light and finds faint strokes.

    The `offsets` are shares of the largest difference from that mean. Only what stands out from it
    may be ink: the other side would read the halo around each stroke as a region.
    """
    values, grain, min_area = picture
    window = (2 * radius + 1, 2 * radius + 1)
    detail = values - cv2.blur(cv2.blur(values, window), window)
    amplitude = max(float(np.abs(detail).max()) - 5 * grain, MIN_CONTRAST / 2)
    for offset in offsets:
        margin = 2 * grain + offset * amplitude
        below = region_tree(detail, -margin, min_area)
        yield Split(below, below.dark)
        above = region_tree(detail, margin, min_area)
        yield Split(above, ~above.dark)


def levelled_splits(picture: Denoised, steps: int) -> Iterator[Split]:
    """Yield splits at evenly spaced shares of the way from the nearby paper to the nearby ink.

    A shadow lowers the contrast along with the brightness, and only these splits follow both.
    """
    values, grain, min_area = picture
    cell = max(max(values.shape) // 64, 1)
    window = np.ones((13, 13), np.uint8)  # In cells: a fifth of the picture.

    def peaks(image: np.ndarray) -> np.ndarray:
        return cv2.dilate(image, np.ones((cell, cell), np.uint8), anchor=(0, 0))[::cell, ::cell]

    for sign in (1, -1):  # Dark ink, then light ink.
        paper = cv2.morphologyEx(peaks(sign * values), cv2.MORPH_CLOSE, window)
        depth = cv2.resize(paper, values.shape[::-1]) - sign * values - 2 * grain
        full_depth = cv2.blur(cv2.dilate(peaks(depth), window), window.shape)
        full_depth = np.maximum(full_depth, max(full_depth.max() / 4, MIN_CONTRAST))
        shade = -sign * depth / cv2.resize(full_depth, values.shape[::-1])
        for share in np.linspace(0, 1, steps + 2)[1:-1]:
            tree = region_tree(shade, -sign * share, min_area)
            yield Split(tree, tree.dark == (sign > 0))
