"""Pillow's bilinear and bicubic resizing, at about ten times its speed."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from eyechart.core.row_sums import fixed_point, row_sums

SUPPORTS = {"bilinear": 1, "bicubic": 2}  # How far each filter reaches, in pixels of the coarser picture.


def resampled(
    image: np.ndarray, shape: Sequence[int], interpolation: str, part: Sequence[range]
) -> np.ndarray:
    """Resize a uint8 image to the shape, and return only the rows and the columns `part` of the result."""
    down, across = (_taps(*each, interpolation) for each in zip(image.shape, shape, part, strict=False))
    top, left = down[0].min(), across[0].min()
    image = image[top : down[0].max() + 1, left : across[0].max() + 1]
    for (indices, weights), first in ((across, left), (down, top)):  # Only whole rows are quick to sum.
        turned = cv2.transpose(image)
        sums = row_sums(turned.ravel(), (indices - first) * turned[0].size, weights, turned[0].size)
        image = sums.reshape(-1, *turned.shape[1:])
    return image


@lru_cache(maxsize=256)
def _taps(old: int, new: int, part: range, interpolation: str) -> tuple[np.ndarray, np.ndarray]:
    """Return for each new pixel along an axis the old ones that it draws on, and their weights."""
    scale = max(old / new, 1)
    centres, support = (np.array(part)[:, None] + 0.5) * (old / new), SUPPORTS[interpolation] * scale
    indices = (centres - support + 0.5).astype(int).clip(min=0) + np.arange(int(2 * support) + 1)
    distances = np.abs(indices - centres + 0.5) / scale
    if interpolation == "bilinear":
        weights = (1 - distances).clip(min=0)
    else:
        near, far = (
            (1.5 * distances - 2.5) * distances**2 + 1,
            ((5 - distances) * distances / 2 - 4) * distances + 2,
        )
        weights = np.select([distances < 1, distances < 2], [near, far])
    weights *= indices < old
    return indices.clip(max=old - 1), fixed_point(weights / weights.sum(axis=1, keepdims=True))
