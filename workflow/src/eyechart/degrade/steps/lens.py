"""The steps of the lens, which spread the light of each point."""

import cv2
import numpy as np

from eyechart.degrade.steps.shot import Shot

SUBPIXELS = 16
MOST_POINTS = 64  # A wide disc is sampled at only about twice this many points along its radius.


def blur(pixels: np.ndarray, sigma: float, shot: Shot) -> np.ndarray:
    side = 2 * int(4 * sigma / shot.pitch + 0.5) + 1
    return cv2.GaussianBlur(
        pixels.astype(np.float32), (side, side), sigma / shot.pitch, borderType=cv2.BORDER_REFLECT
    )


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
    return cv2.sepFilter2D(pixels, cv2.CV_32F, kernel, kernel, borderType=cv2.BORDER_REFLECT)


def _spread(pixels: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Share each pixel's light equally among points at these offsets."""
    radius = int(np.abs([rows, columns]).max() + 0.5)
    side, (down, across) = 2 * radius + 1, np.floor(np.add([rows, columns], radius + 0.5)).astype(int)
    kernel = np.bincount(down * side + across, minlength=side**2).reshape(side, side) / len(rows)
    return cv2.filter2D(pixels, -1, kernel, borderType=cv2.BORDER_REFLECT)
