"""A decoded picture, before it is brought to 8 bits."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from eyechart.errors import InputError

MAX_PIXELS = 120_000_000
TOO_LARGE = f"the image is over the limit of {MAX_PIXELS // 10**6} million pixels; shrink or tile it"


class Raw(NamedTuple):
    values: np.ndarray  # (h, w) or (h, w, 3), of any type of number. Higher is brighter.
    opacity: np.ndarray | None = None  # uint8 (h, w). The values are not multiplied by it.

    @classmethod
    def seen(cls, values: np.ndarray, opacity: np.ndarray) -> "Raw":
        """From an opacity of 0 to 1. What cannot be seen is blanked, so that it does not set the scale."""
        values = values.copy()
        values[opacity == 0] = 0
        return cls(values, np.rint(255 * opacity.clip(0, 1)).astype(np.uint8))

    def upright(self, orientation: int) -> "Raw":
        """By the orientation of EXIF and TIFF."""
        turns, mirrored = {2: (0, 1), 3: (2, 0), 4: (2, 1), 5: (3, 1), 6: (3, 0), 7: (1, 1), 8: (1, 0)}.get(
            orientation, (0, 0)
        )
        values, opacity = (
            None if each is None else np.rot90(each, turns)[:, :: -1 if mirrored else 1] for each in self
        )
        assert values is not None
        return Raw(values, opacity)


def of_picture(picture: Image.Image) -> Raw:
    """From Pillow's modes of 8 bits."""
    if picture.has_transparency_data:
        channels = np.asarray(picture.convert("RGBA"))
        return Raw(channels[..., :3], channels[..., 3])
    return Raw(np.asarray(picture if picture.mode in ("L", "RGB") else picture.convert("RGB")))


def require_size(pixels: int) -> None:
    if pixels > MAX_PIXELS:
        raise InputError(TOO_LARGE)


def refuse_stack(pages: int | str) -> InputError:
    return InputError(f"the file holds {pages} pages or frames; save each as a file of its own")
