"""A specimen keeps as much of an image as it takes to degrade it and to measure it."""

from dataclasses import dataclass

import numpy as np

from eyechart.core.pixels import resize, with_channels
from eyechart.degrade import chains
from eyechart.degrade.framing import Frame
from eyechart.degrade.scene import JPEG_GRID, Scene
from eyechart.errors import InputError
from eyechart.field.statistics import colours, statistics

WINDOW = 208  # At most this many of a file's own pixels are degraded along each side.
DETAIL = 128  # Of those, this many in the middle are measured.
LEAST_SIDE = 24
OVERVIEW = Frame("resize", (80, 80))


@dataclass(frozen=True)
class Specimen:
    window: np.ndarray
    whole: Scene | None  # A file that fits the window needs no more.

    @classmethod
    def of(cls, image: np.ndarray) -> "Specimen":
        window = _middle(image, WINDOW).copy()
        return cls(
            window, None if window.shape == image.shape else Scene(Scene(image, OVERVIEW).original, OVERVIEW)
        )

    def under(self, chain: chains.Chain, draw: int = 2) -> np.ndarray:
        """Return its statistics under a condition. Each `draw` has other noise."""
        window = chains.condition(Scene(self.window, Frame("resize", self.window.shape[:2])), chain, draw)
        overview = chains.condition(self.whole, chain, draw) if self.whole else resize(window, OVERVIEW.shape)
        return np.append(statistics(_grey(_middle(window, DETAIL)), _grey(overview)), colours(overview))


def require_measurable(side: int, origin: object) -> None:
    if side < LEAST_SIDE:
        raise InputError(f"{origin}: it takes sides of {LEAST_SIDE} px to tell what a camera did, not {side}")


def _middle(image: np.ndarray, side: int) -> np.ndarray:
    """The square in the middle, moved to where JPEG's blocks begin."""
    top, left = (max(length - side, 0) // 2 // JPEG_GRID * JPEG_GRID for length in image.shape[:2])
    return image[top : top + side, left : left + side]


def _grey(image: np.ndarray) -> np.ndarray:
    return with_channels(image[None], colour=False)[0]
