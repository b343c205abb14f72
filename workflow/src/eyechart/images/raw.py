"""A decoded picture, before it is brought to 8 bits."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from eyechart.errors import InputError

MAX_PIXELS = 120_000_000
TOO_LARGE = f"the image is over the limit of {MAX_PIXELS // 10**6} million pixels; shrink or tile it"
_ORIENTATIONS = {2: (0, 1), 3: (2, 0), 4: (2, 1), 5: (3, 1), 6: (3, 0), 7: (1, 1), 8: (1, 0)}


class Raw(NamedTuple):
    values: np.ndarray  # (h, w) or (h, w, 3), of any type of number. Higher is brighter.
    opacity: np.ndarray | None = None  # uint8 (h, w). The values are not multiplied by it.

    @classmethod
    def with_opacity(cls, values: np.ndarray, opacity: np.ndarray) -> "Raw":
        """Take an opacity from 0 to 1. Invisible pixels are zeroed, so they do not set the scale."""
        values = values.copy()
        values[opacity == 0] = 0
        return cls(values, np.rint(255 * opacity.clip(0, 1)).astype(np.uint8))

    def upright(self, orientation: int) -> "Raw":
        """Turn and mirror the picture as its EXIF or TIFF orientation says."""
        turns, mirrored = _ORIENTATIONS.get(orientation, (0, 0))
        step = -1 if mirrored else 1
        opacity = None if self.opacity is None else np.rot90(self.opacity, turns)[:, ::step]
        return Raw(np.rot90(self.values, turns)[:, ::step], opacity)


def of_picture(picture: Image.Image) -> Raw:
    """Convert a Pillow image in one of the 8-bit modes."""
    if picture.has_transparency_data:
        channels = np.asarray(picture.convert("RGBA"))
        return Raw(channels[..., :3], channels[..., 3])
    return Raw(np.asarray(picture if picture.mode in ("L", "RGB") else picture.convert("RGB")))


def require_size(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(TOO_LARGE)


def refuse_stack(pages: int | str) -> InputError:
    return InputError(f"the file holds {pages} pages or frames; save each as a file of its own")
