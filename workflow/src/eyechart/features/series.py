"""Describing the levels of many images and their blocks. Memory follows the results, never the pictures."""

from collections.abc import Callable, Iterable

import numpy as np

from eyechart.core.blocks import Blocks

# Takes pictures and boxes, and gives (pictures, boxes, d).
Describe = Callable[[np.ndarray, np.ndarray], np.ndarray]


def describe_series(
    series: Iterable[np.ndarray], describe: Describe, blocks: Blocks, cut: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Features (images, levels, d) and, of the levels where `cut` is true, (images, levels, blocks, d)."""
    described = [_describe(levels, cut, describe, blocks.boxes(*levels.shape[1:3])) for levels in series]
    return np.stack([whole for whole, _ in described]), np.stack([parts for _, parts in described])


def _describe(
    levels: np.ndarray, cut: np.ndarray, describe: Describe, boxes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    if not cut.any():
        whole = describe(levels, boxes[:1])[:, 0]
        return whole, np.empty((0, len(boxes) - 1, whole.shape[-1]), whole.dtype)
    views = describe(levels[cut], boxes)
    whole = np.empty((len(levels), views.shape[-1]), views.dtype)
    whole[cut] = views[:, 0]
    if not cut.all():
        whole[~cut] = describe(levels[~cut], boxes[:1])[:, 0]
    return whole, views[:, 1:]
