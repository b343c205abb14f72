"""A scene is what a degradation takes: an image in its frame, and the pixels that the steps act on.

A file that the framing shrinks is first reduced. Noise and JPEG are then given the strength that they would
have after such a reduction, so a photo of 12 MP costs little more than its decoding.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from eyechart.core.pixels import resize_quickly
from eyechart.degrade.framing import Frame, Slices, central_patch

HEADROOM = 1.5  # A reduced copy of a file keeps at least this many pixels for each of the frame's.
JPEG_BLOCK = 8  # A file is reduced by at most this, so that the blocks of JPEG keep a pixel each.
JPEG_GRID = 16  # Colour is compressed in blocks of this size.
EVERYTHING = (slice(None), slice(None))


class Original(NamedTuple):
    """All that degradations need of a file, so that a large one is decoded only once."""

    picture: np.ndarray  # The framed picture.
    pixels: np.ndarray  # The file's pixels, reduced as far as the framed picture cannot tell.
    shape: tuple[int, ...]  # The file's height and width.


class View(NamedTuple):
    """The pixels that the steps of a chain act on, and the way from there to the framed picture."""

    pixels: np.ndarray
    inner: Slices = EVERYTHING  # The rest is there only for the lens.
    frame: Callable[[np.ndarray], np.ndarray] = np.ascontiguousarray
    pitch: float = 1  # The size of one pixel, in the pixels that lengths are given in.
    binning: float = 1  # The number of the sensor's pixels along the side of one.


@dataclass
class Scene:
    source: np.ndarray | Original
    frame: Frame
    seed: int = 0
    most_shrink: float = math.inf
    camera_order: bool = False  # Whether modes act on the file and keep its grain, or on the framed picture.
    grain: float = 0  # The noise of the sensor that took the file, in grey levels.

    @cached_property
    def picture(self) -> np.ndarray:
        if isinstance(self.source, Original):
            return self.source.picture
        return np.ascontiguousarray(self.frame(self.source))

    @cached_property
    def original(self) -> Original:
        if isinstance(image := self.source, Original):
            return image
        pixels, shape = image, image.shape[:2]
        if (factor := reduction(self.frame, shape)) > 1:
            height, width = (max(round(side / factor), 1) for side in shape)
            small = Image.fromarray(image).resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)
            pixels = np.asarray(small)
        return Original(self.picture, pixels, shape)

    def random(self, level: int) -> np.random.Generator:
        """Return a generator that depends only on the seed, the picture's content and the level."""
        return np.random.default_rng([self.seed, self._content, level])

    def framed_view(self, margin: int, shrink: float) -> View:
        """The framed picture, with up to `margin` pixels around it.

        Shrinking moves the camera away from a crop. Other frames keep their view, and lose resolution.
        """
        shape = self.frame.shape
        if self.frame.is_delegated:
            return self._delegated_view(shrink)
        if self.frame.framing == "crop":
            return View(*central_patch(self.original.pixels, shape, shrink, margin))
        return View(resize_quickly(resize_quickly(self.picture, _shrunk(shape, shrink)), shape))

    def file_view(self, margin: int, shrink: float) -> View:
        """The file's own pixels, as a sensor with `shrink` times fewer along each side would have them."""
        _, pixels, shape = self.original
        if self.frame.framing == "crop" and min(self.frame.factors(shape)) == 1:
            return self._around_the_crop(margin, shrink)
        pitch = max(reduction(self.frame, shape), shrink)
        pixels = resize_quickly(pixels, _shrunk(shape, pitch))
        if self.frame.is_delegated:
            return View(pixels, EVERYTHING, self._as_file, pitch, pitch / shrink)
        like = None if self.frame.framing == "crop" else shape
        return View(
            pixels, EVERYTHING, lambda result: self.frame(result, like, quickly=True), pitch, pitch / shrink
        )

    def _delegated_view(self, shrink: float) -> View:
        """The model will frame the picture itself. Steps must be stronger by as much as it will shrink it."""
        _, pixels, shape = self.original
        size, finer = pixels.shape[:2], min(self.frame.factors(shape)) * len(pixels) / shape[0]
        pixels = (
            resize_quickly(resize_quickly(pixels, _shrunk(size, finer * shrink)), size)
            if shrink > 1
            else pixels
        )
        return View(pixels, EVERYTHING, self._as_file, 1 / finer, noise_left(finer))

    def _as_file(self, pixels: np.ndarray) -> np.ndarray:
        return resize_quickly(np.ascontiguousarray(pixels), self.original.shape)

    def _around_the_crop(self, margin: int, shrink: float) -> View:
        """Only the patch is worked on, widened to where the blocks of the whole file's JPEG would begin."""
        image, (height, width) = self.original.pixels, self.frame.shape
        window, (rows, columns) = central_patch(image, self.frame.shape, shrink, margin + JPEG_GRID)
        start = np.subtract(image.shape[:2], self.frame.shape) // 2
        top, left = np.minimum(start % JPEG_GRID, (rows.start, columns.start)).tolist()
        inner = np.s_[
            rows.start - top : rows.stop + JPEG_GRID, columns.start - left : columns.stop + JPEG_GRID
        ]
        return View(window, inner, lambda result: result[top : top + height, left : left + width])

    @cached_property
    def _content(self) -> int:
        return int.from_bytes(hashlib.sha256(self.picture.data).digest()[:16])


@lru_cache
def reduction(frame: Frame, shape: tuple[int, ...]) -> int:
    """The power of two by which a file can be reduced, while the frame still averages several pixels."""
    if frame.interpolation == "nearest":  # It averages nothing.
        return 1
    return min(2 ** max(int(math.log2(min(frame.factors(shape)) / HEADROOM)), 0), JPEG_BLOCK)


def noise_left(factor: float) -> float:
    """About the share of white noise that is left when a usual filter shrinks a picture by the factor."""
    return min(0.8 / factor, 1) if factor > 1 else 1


def _shrunk(shape: Sequence[int], factor: float) -> list[int]:
    return [max(round(side / factor), 1) for side in shape]
