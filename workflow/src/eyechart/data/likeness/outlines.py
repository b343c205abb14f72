"""Coarse views of whole pictures. They find copies that are stretched, or too small for landmarks."""

from collections.abc import Sequence

import cv2
import numpy as np

from eyechart.data.likeness.thumbnails import relief, unit

SIDE = 16
LEAST_CORRELATION = 0.5

# The eight mirrorings and quarter turns, as matrices on (x, y), and the order in which each reads an outline.
_TURNS = np.array([np.diag([x, y])[::swap] for swap in (1, -1) for x in (1, -1) for y in (1, -1)])
_CENTRE = (SIDE - 1) / 2
_PIXELS = np.indices((SIDE, SIDE)).reshape(2, -1)[::-1] - _CENTRE
_ORDERS = [1, SIDE] @ (_TURNS @ _PIXELS + _CENTRE).astype(int)


class Outlines:
    """The outlines of all pictures, each in its eight positions."""

    def __init__(self, thumbnails: Sequence[np.ndarray]):
        self.sizes = np.array([picture.shape[::-1] for picture in thumbnails])
        self.descriptors = np.zeros((len(thumbnails), len(_TURNS), SIDE**2), np.int8)
        for row, picture in enumerate(thumbnails):
            square = cv2.resize(picture.astype(np.float32), (2 * SIDE,) * 2, interpolation=cv2.INTER_AREA)
            outline = cv2.resize(relief(square), (SIDE, SIDE), interpolation=cv2.INTER_AREA).round(2)
            self.descriptors[row] = np.rint(127 * unit(outline.ravel()))[_ORDERS]

    def pose(self, first: int, second: int) -> np.ndarray | None:
        """The pose that lays one whole picture on the other, if they are alike in one."""
        correlations = unit(self.descriptors[second]) @ unit(self.descriptors[first, 0])
        if correlations.max() < LEAST_CORRELATION:
            return None
        size, other_size = self.sizes[[first, second]]
        linear = other_size[:, None] * _TURNS[correlations.argmax()] / size
        return np.column_stack([linear, (other_size - 1) / 2 - linear @ (size - 1) / 2])
