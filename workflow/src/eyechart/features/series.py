"""Describe the levels of many images and their blocks. Only the results are kept in memory."""

from collections.abc import Callable, Iterable

import numpy as np

from eyechart.core.blocks import Blocks

# Such a function takes pictures and boxes, and returns (pictures, boxes, d).
Describe = Callable[[np.ndarray, np.ndarray], np.ndarray]


def describe_series(
    series: Iterable[np.ndarray], describe: Describe, blocks: Blocks, cut: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the features of whole pictures, (images, levels, d), and of blocks, (images, levels, blocks, d).

    The second array has only the levels where `cut` is true.
    """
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
