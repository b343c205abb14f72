"""Every feature and measure checks its input with these functions, and then takes one image at a time."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[np.uint8]
Values = NDArray[np.float64]
Boxes = NDArray[np.int64]
Counts = NDArray[np.int64]


def checked_images(images: ArrayLike, *, colour: bool = False) -> Pixels:
    """Return `images` as uint8 (n, height, width). With `colour`, (n, height, width, 3) is accepted too."""
    batch = np.asarray(images)
    if batch.dtype != np.uint8:
        raise TypeError(f"images must be uint8, not {batch.dtype}")
    if batch.ndim != 3 and not (colour and batch.shape[3:] == (3,)):
        expected = "(n, height, width) or (n, height, width, 3)" if colour else "(n, height, width)"
        raise ValueError(f"images must have shape {expected}, not {batch.shape}")
    if 0 in batch.shape[1:]:
        raise ValueError(f"images must have at least one pixel, but their shape is {batch.shape}")
    return batch


def checked_boxes(boxes: ArrayLike, images: Pixels) -> Boxes:
    """Return `boxes` as rows of (top, left, bottom, right). Each must be a non-empty part of the images."""
    rows = np.asarray(boxes)
    if rows.size == 0:
        return np.empty((0, 4), np.int64)
    if rows.ndim != 2 or rows.shape[1] != 4 or rows.dtype.kind not in "iu":
        raise ValueError(f"boxes must be integers of shape (boxes, 4), not {rows.dtype} {rows.shape}")
    height, width = images.shape[1:3]
    for box in map(tuple, rows.tolist()):
        top, left, bottom, right = box
        if not (0 <= top < bottom <= height and 0 <= left < right <= width):
            raise ValueError(f"box {box} is empty or outside {height} x {width} pixels")
    return np.array(rows, np.int64, order="C")


def whole(images: ArrayLike) -> Boxes:
    """Return the one box that covers a whole image."""
    return np.array([[0, 0, *checked_images(images).shape[1:]]], np.int64)


def each_image(describe: Callable[[Pixels], ArrayLike], images: Pixels, *shape: int) -> Values:
    """Stack `describe(image)`, which has the given shape, over a checked batch.

    Each image is handed over as a fresh contiguous copy. Compiled code thus meets a single array type, memory
    does not grow with the batch, and no result can depend on the rest of it.
    """
    results = np.empty((len(images), *shape))
    for index, image in enumerate(images):
        results[index] = describe(np.array(image, order="C"))
    return results


def as_shares(counts: Values) -> Values:
    """Scale whole-numbered counts in place so that the last axis sums to one. All zeros stay zeros."""
    counts /= np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    return counts
