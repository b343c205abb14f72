"""Bring deep images to 8 bits by deciding which value is black and which is white.

A file seldom says so. It is evident for floats from 0 to 1 and for exact copies of 8-bit pictures. All other
images of a data set share one `Window`, so that a dark image stays darker than a bright one.

The window is the smallest depth that holds them, hot pixels aside, or else a narrow band that is stretched.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eyechart.errors import InputError

BITS = (8, 10, 12, 14, 16, 24, 32)
STRAY = 1000  # One value in this many may be a hot or a dead pixel.
NARROW = 1 / 4  # Values that fill less of their depth than this are stretched.
MARGIN = 0.05  # A stretch leaves this share of their range spare at each end.
SET_IT = "set `intensity: [BLACK, WHITE]` in the config, or --intensity"


class Window(NamedTuple):
    black: float
    white: float

    def __str__(self) -> str:
        return f"{self.black:g} to {self.white:g}"


DEPTHS = [Window(low, low + 2**bits - 1) for bits in BITS for low in (0, -(2 ** (bits - 1)))]


class Extent(NamedTuple):
    """The values of a deep image, without its stray pixels."""

    low: float
    high: float
    evident: Window | None  # Its scale, if the values alone determine it.
    whole: bool = False  # Whether it has whole numbers only.

    @classmethod
    def of(cls, values: np.ndarray) -> "Extent":
        low, high = _range(values)
        return cls(low, high, _evident(values, low, high), values.dtype.kind != "f" or not (values % 1).any())

    @property
    def depth(self) -> Window:
        """The smallest usual bit depth that holds the values."""
        fits = (depth for depth in DEPTHS if depth.black <= self.low and self.high <= depth.white)
        return self.evident or next(fits, Window(self.low, max(self.high, self.low + 1)))


def is_deep(values: np.ndarray) -> bool:
    return values.dtype != np.uint8


def own_window(values: np.ndarray) -> Window | None:
    return shared_window({"": Extent.of(values)}, plain=False) if is_deep(values) else None


def shared_window(extents: Mapping[str, Extent], plain: bool) -> Window | None:
    """Choose one window for the deep images of a data set, or None if none of them needs one.

    `plain` says whether the data set has 8-bit images too.
    """
    if all(extent.evident for extent in extents.values()):
        return None
    kept = {name: each for name, each in extents.items() if each.evident != Window(0, 1)}
    _require_one_depth(kept)
    low, high = min(each.low for each in kept.values()), max(each.high for each in kept.values())
    depth, span = Extent(low, high, None).depth, high - low
    if not 0 < span < NARROW * (depth.white - depth.black):
        return depth
    if depth in DEPTHS[:2] and all(each.whole for each in kept.values()):
        return depth  # Whole numbers of 8 bits lose nothing.
    if plain:
        raise InputError(
            "8-bit images are mixed with deep ones, whose values lie in the narrow band "
            f"{Window(low, high)}; save all of them in one way"
        )
    return Window(float(f"{low - MARGIN * span:.7g}"), float(f"{high + MARGIN * span:.7g}"))


def to_eight_bits(values: np.ndarray, window: Window | None) -> np.ndarray:
    """Scale an image to uint8 and clip its stray pixels. An image that does not fit the scale is refused."""
    if not is_deep(values):
        if window and window.black and window not in DEPTHS:
            raise InputError(f"it has 8 bits, but the scale here is the band {window} of deep images")
        return values
    extent = Extent.of(values)
    if window is None or (extent.evident == Window(0, 1) and window.white >= 255):
        window = _unambiguous_window(extent)
    elif window in DEPTHS and extent.evident and extent.evident.white * 2 < window.white:
        window = extent.evident
    elif (
        extent.high > window.white
        if window in DEPTHS
        else not window.black <= np.median(values) <= window.white
    ):
        raise InputError(f"its values run from {Window(*extent[:2])}, but the scale here is {window}")
    scaled = (values.astype(float) - window.black) * (255 / (window.white - window.black))
    return np.rint(scaled.clip(0, 255)).astype(np.uint8)


def _unambiguous_window(extent: Extent) -> Window:
    """Values of 8 bits, and values that fill 16, can be read in only one way."""
    depth = extent.depth
    filled = depth == Window(0, 65535) and extent.high - extent.low >= NARROW * 65535
    if extent.evident or depth == Window(0, 255) or filled:
        return depth
    raise InputError(
        f"its values run from {Window(*extent[:2])}, and which of them is white cannot be told, as the other "
        f"images have 8 bits; {SET_IT}"
    )


def _require_one_depth(extents: Mapping[str, Extent]) -> None:
    """Refuse images of mixed bit depths.

    Dark images of one depth come in all shades, so only a gap of four bits counts as another depth.
    """
    by_white = {
        each.depth.white - each.depth.black: name for name, each in extents.items() if each.high >= 64
    }
    whites = sorted(by_white)
    for lower, upper in pairwise(whites):
        if upper >= 16 * lower:
            raise InputError(
                f"the images differ in depth: {by_white[lower]} seems to have {int(lower).bit_length()} "
                f"bits, and {by_white[upper]} {int(upper).bit_length()}. Save them on one scale or, if they "
                f"are on one, {SET_IT}"
            )


def _range(values: np.ndarray) -> tuple[float, float]:
    """Return the lowest and the highest value that is common, or that fills a patch and not a lone pixel."""
    strays = max(values.size // STRAY, 3 if values.size >= 100 else 0)
    if not strays:
        return float(values.min()), float(values.max())
    low, high = np.partition(values, [strays, -1 - strays], axis=None)[[strays, -1 - strays]]
    patches = np.stack([values[:-1, :-1], values[1:, :-1], values[:-1, 1:], values[1:, 1:]])
    return float(patches.max(axis=0).min(initial=low)), float(patches.min(axis=0).max(initial=high))


def _evident(values: np.ndarray, low: float, high: float) -> Window | None:
    if values.dtype.kind == "f" and low >= -1e-3 and high <= 1 + 1e-3:
        return Window(0, 1)
    if values.dtype == np.int8:
        return Window(-128, 127)
    sample = np.unique(values.ravel()[:: values.size // 2**16 + 1]).astype(float)
    sample = sample[(sample >= low) & (sample <= high)]
    # A copy of an 8-bit picture has only its 256 values, spread over the depth or shifted to the top of it.
    for copy, needed in _COPIES.items():
        steps = (sample - copy.black) * 255 / (copy.white - copy.black)
        exact = np.abs(steps - np.rint(steps)) * (copy.white - copy.black) / 255 <= 0.5
        if len(sample) >= needed and copy.black <= low and high <= copy.white and exact.all() and high > 0:
            return copy
    return None


# Each scale of a copy maps to the number of distinct values that rules out a match by chance.
_COPIES = {
    Window(0, 65535): 1,
    Window(0, 255 * 256): 4,
    Window(-32768, 32767): 4,
    Window(0, 2**32 - 1): 4,
    Window(0, 16383): 6,
    Window(0, 4095): 8,
    Window(0, 1023): 16,
}
