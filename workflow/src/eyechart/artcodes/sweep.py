"""Many ways to split a grey picture into ink and paper, since no one threshold suits every marker.

Each treats dark and light alike, so a picture and its negative give the same trees.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from eyechart.artcodes.tree import Tree, region_tree

MIN_CONTRAST = 16  # Grey levels. A fainter picture is treated as if it had this much.
MIN_AREA = 4  # Pixels. Anything smaller is a speck.


class Split(NamedTuple):
    """The tree at one threshold, and which of its nodes may be ink."""

    tree: Tree
    ink: np.ndarray


def denoised(grey: np.ndarray) -> np.ndarray:
    """The picture as float32 around 0, smoothed until its noise is small beside its contrast."""
    values = grey.astype(np.float32) - 127.5
    # This kernel ignores straight edges, and the median of its response is about 4 noise sigmas.
    bend = np.array([1, -2, 1], np.float32)
    noise = np.median(np.abs(cv2.sepFilter2D(values, -1, bend, bend)[::5, ::5])) / 4
    contrast = max(np.ptp(cv2.blur(values, (5, 5))), MIN_CONTRAST)
    return cv2.GaussianBlur(values, (0, 0), float(np.clip(7 * noise / contrast, 0.5, 3)))


def global_splits(values: np.ndarray, steps: int) -> Iterator[Split]:
    """Trees at evenly spaced thresholds between the darkest and the lightest value."""
    low, high = float(values.min()), float(values.max())
    span = max(high - low, MIN_CONTRAST)
    for share in np.linspace(-0.5, 0.5, steps + 2)[1:-1]:
        tree = region_tree(values, (low + high) / 2 + share * span, MIN_AREA)
        yield Split(tree, np.ones(len(tree), bool))


def local_splits(values: np.ndarray, radius: int, offsets: Sequence[float]) -> Iterator[Split]:
    """Trees at thresholds above and below the local mean, which follows the light and faint strokes.

    The `offsets` are shares of the largest difference from that mean. Only what stands out from it
    may be ink: the other side would read the halo around each stroke as a region.
    """
    window = (2 * radius + 1, 2 * radius + 1)
    detail = values - cv2.blur(cv2.blur(values, window), window)
    amplitude = max(float(np.abs(detail).max()), MIN_CONTRAST / 2)
    for offset in offsets:
        below = region_tree(detail, -offset * amplitude, MIN_AREA)
        yield Split(below, below.dark)
        above = region_tree(detail, offset * amplitude, MIN_AREA)
        yield Split(above, ~above.dark)
