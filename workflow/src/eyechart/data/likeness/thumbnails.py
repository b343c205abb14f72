"""The small grey pictures on which the search works, and the filters that it applies to them."""

from typing import NamedTuple

import cv2
import numpy as np

from eyechart.images import to_grey

AREA, NARROWEST = 96 * 96, 24  # Pixels.
FAINTEST = 0.05  # The variance of detail, in grey levels, below which it may be mere rounding.


class Thumbnail(NamedTuple):
    grey: np.ndarray
    blotchy: bool  # Whether it was shrunk too little to turn the blotches of compression into white noise.


def thumbnail(pixels: np.ndarray) -> Thumbnail:
    """The picture in grey, shrunk to about AREA pixels. Only a long strip loses its proportions."""
    grey = pixels if pixels.ndim == 2 else to_grey(pixels)
    shrink = min(1, np.sqrt(AREA / grey.size))
    sides = np.array(grey.shape[::-1])
    size = np.rint(sides * shrink).clip(sides.clip(max=NARROWEST), AREA // NARROWEST).astype(int)
    return Thumbnail(cv2.resize(grey, size.tolist(), interpolation=cv2.INTER_AREA), shrink > 0.6)


def blurred(picture: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (2 * int(2.5 * sigma + 0.5) + 1,) * 2, sigma)


def band(picture: np.ndarray, finest: float, coarsest: float) -> np.ndarray:
    """The detail between two scales, as a difference of Gaussians."""
    picture = picture.astype(np.float32, copy=False)
    return blurred(picture, finest) - blurred(picture, coarsest)


def local_mean(picture: np.ndarray) -> np.ndarray:
    return cv2.blur(picture, (9, 9))


def relief(picture: np.ndarray, coarsest: float = 2) -> np.ndarray:
    """The detail at unit contrast everywhere, so that exposure and lighting do not matter."""
    detail = band(picture, 0.6, coarsest)
    return detail / np.sqrt(local_mean(local_mean(detail**2)) + FAINTEST)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Float vectors of length one along the last axis. Zero stays zero."""
    vectors = vectors.astype(np.float32, copy=False)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-6))


def grown(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)).view(bool)


def shrunk(mask: np.ndarray, pixels: int) -> np.ndarray:
    """The mask less a rim, which it also loses at the edges of the picture."""
    return cv2.erode(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8), borderValue=0).view(bool)
