"""The fine speckle of a picture's magnitude spectrum.

A shift leaves it alone, and a printed design hardly shows in it. So it tells which of many similar parts an
exposure shows, even where the landmarks all lie on their design.
"""

import cv2
import numpy as np
from scipy import fft

from eyechart.data.likeness.thumbnails import blurred, relief, unit

SIDE, HIGHEST = 96, 24  # In pixels, and in cycles a picture.
_WINDOW = np.sqrt(np.outer(np.hanning(SIDE), np.hanning(SIDE))).astype(np.float32)


def speckle(picture: np.ndarray) -> np.ndarray:
    """One descriptor, as an array (1, length)."""
    square = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    magnitudes = np.roll(np.abs(fft.rfft2(relief(square) * _WINDOW)), HIGHEST, axis=0)
    magnitudes = magnitudes[: 2 * HIGHEST, :HIGHEST]
    smooth = blurred(magnitudes, 1.5)
    return np.rint(127 * unit(((magnitudes - smooth) / (smooth + 1)).round(2).reshape(1, -1))).astype(np.int8)
