"""`scalespace`: rotation-invariant statistics of Gaussian derivatives across scales."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image

OCTAVES = 4
SIZE = OCTAVES * 18


def scalespace(images: ArrayLike) -> Values:
    """Moments and shares of local structure at four scales: uint8 (n, h, w) -> (n, 72)."""
    return each_image(_describe, checked_images(images), SIZE)


def _describe(image: Pixels) -> Values:
    level = image.astype(np.float32)
    values = []
    for _ in range(OCTAVES):
        level = cv2.GaussianBlur(level, (0, 0), 0.9)
        dx, dy, dxx, dyy, dxy = (cv2.Sobel(level, -1, *o) for o in [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)])
        slope, mean, saddle = np.hypot(dx, dy), dxx + dyy, np.hypot(dxx - dyy, 2 * dxy)
        kinds = np.stack([slope, mean, -mean, saddle, (saddle + mean) / 2**0.5, (saddle - mean) / 2**0.5])
        kinds = np.maximum(kinds.reshape(6, -1), 0)
        values += [np.sqrt(np.bincount(kinds.argmax(axis=0), minlength=6) / level.size)]
        values += [np.log(kinds.mean(axis=1) + 0.01), np.log(kinds.std(axis=1) + 0.01)]
        level = cv2.resize(level, [(side + 1) // 2 for side in level.shape[::-1]]).astype(np.float32)
    return np.concatenate(values)
