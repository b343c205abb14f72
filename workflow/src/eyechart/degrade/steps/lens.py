"""The steps of the lens, which spread the light of each point."""

import cv2
import numpy as np

from eyechart.core.pixels import LARGE
from eyechart.degrade.steps.shot import Shot

SUBPIXELS = 16
MOST_TERMS = 150  # Up to this many, summing shifted copies is quicker than the Fourier transform of OpenCV.
MOST_POINTS = 64  # A wide disc is sampled at only about twice this many points along its radius.


def blur(pixels: np.ndarray, sigma: float, shot: Shot) -> np.ndarray:
    kernel = cv2.getGaussianKernel(2 * int(4 * sigma / shot.pitch + 0.5) + 1, sigma / shot.pitch, cv2.CV_32F)
    return cv2.sepFilter2D(pixels, -1, kernel, kernel, borderType=cv2.BORDER_REFLECT)


def motion(pixels: np.ndarray, length: float, shot: Shot) -> np.ndarray:
    """Smear the picture along a straight line. An image has the same angle at every level."""
    angle, length = shot.image_rng.uniform(0, np.pi), length / shot.pitch
    steps = 2 * max(int(SUBPIXELS * length), 1)
    along = ((np.arange(steps) + 0.5) / steps - 0.5) * length
    return _spread(pixels, along * np.sin(angle), along * np.cos(angle))


def defocus(pixels: np.ndarray, radius: float, shot: Shot) -> np.ndarray:
    radius = max(radius / shot.pitch, 1 / SUBPIXELS)
    density = min(SUBPIXELS, 2 * max(MOST_POINTS // int(np.ceil(radius)), 1))
    reach = int(np.ceil(density * radius))
    rows, columns = (np.mgrid[-reach:reach, -reach:reach] + 0.5) / density
    inside = np.hypot(rows, columns) <= radius
    return _spread(pixels, rows[inside], columns[inside])


def square(pixels: np.ndarray, width: float, shot: Shot) -> np.ndarray:
    """Average over a square. A pixel at its rim counts as far as it is covered."""
    half = max(width / shot.pitch, 1) / 2
    covered = (half + 0.5 - np.abs(np.arange(-int(half + 0.5), int(half + 0.5) + 1))).clip(0, 1)
    kernel = covered / covered.sum()
    return cv2.sepFilter2D(pixels, -1, kernel, kernel, borderType=cv2.BORDER_REFLECT)


def _spread(pixels: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Share each pixel's light equally among points at these offsets."""
    radius = int(np.abs([rows, columns]).max() + 0.5)
    side, (down, across) = 2 * radius + 1, np.floor(np.add([rows, columns], radius + 0.5)).astype(int)
    kernel = np.bincount(down * side + across, minlength=side**2).reshape(side, side) / len(rows)
    if pixels.size < LARGE or np.count_nonzero(kernel) > MOST_TERMS:
        return cv2.filter2D(pixels, -1, kernel, borderType=cv2.BORDER_REFLECT)
    from eyechart.core.row_sums import fixed_point, row_sums  # Slow to import.

    padded, places = (
        cv2.copyMakeBorder(pixels, radius, radius, radius, radius, cv2.BORDER_REFLECT),
        np.nonzero(kernel),
    )
    starts = (np.arange(len(pixels))[:, None] + places[0]) * padded.strides[0] + places[1] * padded.strides[1]
    weights = np.tile(fixed_point(kernel[places]), (len(pixels), 1))
    return row_sums(padded.ravel(), starts, weights, pixels[0].size).reshape(pixels.shape)
