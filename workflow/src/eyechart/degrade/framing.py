"""Bring a grey or RGB image to the working size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from eyechart.core.pixels import resize, resize_quickly

DEFAULT_SHAPE = (128, 128)
SMALLEST_PATCH = 64  # A fitted pipeline's crop may shrink to this, to fit small images.
OWN, NONE = "own", "none"  # The framings of a model that has preprocessing of its own, which resizes or not.
Slices = tuple[slice, slice]


@dataclass(frozen=True)
class Frame:
    """`resize` squeezes the whole image into the shape, and `crop` cuts the shape from its middle.

    `centre` resizes the image in proportion until it covers the shape, and then cuts. Both ways of resizing
    may overshoot, so that the shape is only the share `crop` of the resized image. With `OWN` and `NONE`
    the image is left for the model to frame, and the shape says only about how much it sees.
    """

    framing: str = "resize"
    shape: Sequence[int] = DEFAULT_SHAPE
    crop: float = 1
    interpolation: str = "bicubic"
    resized: Sequence[int] = ()  # In place of `crop`: the shorter side before the cut, or both sides.
    floored: bool = (
        False  # Whether an odd margin is halved downwards, as in transformers, or to the even side.
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", tuple(self.shape))
        object.__setattr__(self, "resized", tuple(self.resized))

    @property
    def is_delegated(self) -> bool:
        return self.framing in (OWN, NONE)

    def __call__(
        self, image: np.ndarray, like: Sequence[int] | None = None, quickly: bool = False
    ) -> np.ndarray:
        """Frame an image. If it is a reduced copy, `like` is the height and width of its file."""
        if self.is_delegated or (image.shape[:2] == self.shape and self.crop == 1 and not self.resized):
            return image
        if self.framing == "crop":
            window, inner = central_patch(image, self.shape)
            return window[inner]
        size, rows, columns = _cut(self, tuple(like or image.shape[:2]))
        if quickly:
            return resize_quickly(image, size, self.interpolation, (rows, columns))
        return resize(image, size, None, self.interpolation)[
            rows.start : rows.stop, columns.start : columns.stop
        ]

    def factors(self, shape: Sequence[int]) -> np.ndarray:
        """How many pixels of a file of that height and width go into one of the frame's, along each axis."""
        if self.framing == "crop":  # A file that is too small for the crop is enlarged.
            return np.full(2, min(*np.divide(shape, self.shape), 1))
        return np.divide(shape, self.resized_shape(shape))

    def resized_shape(self, shape: Sequence[int]) -> np.ndarray:
        """This rounds like torchvision's Resize and CenterCrop, so that a network gets the same pixels."""
        if self.framing == NONE:
            return np.array(shape)
        size = (
            np.resize(self.resized, 2) if self.resized else np.floor(np.array(self.shape) / self.crop + 1e-9)
        )
        return size if self.framing == "resize" else np.floor(np.array(shape) * max(size / shape) + 1e-9)

    def __str__(self) -> str:
        words = {"resize": "resized", "crop": "cropped", "centre": "resized and cropped"}
        if self.framing == NONE:
            return "at their own size"
        how = words.get(self.framing, "brought by its own preprocessing")
        return f"{how} to {self.shape[0]} x {self.shape[1]} px"


@lru_cache
def _cut(frame: Frame, shape: tuple[int, ...]) -> tuple[list[int], range, range]:
    """The size to which a file of that shape is resized, and the rows and the columns that are then kept."""
    size = frame.resized_shape(shape)
    top, left = (np.floor if frame.floored else np.rint)((size - frame.shape) / 2).astype(int).tolist()
    return size.astype(int).tolist(), range(top, top + frame.shape[0]), range(left, left + frame.shape[1])


def central_patch(
    image: np.ndarray, shape: Sequence[int], factor: float = 1, margin: int = 0
) -> tuple[np.ndarray, Slices]:
    """The centre of the image shrunk by `factor`, with up to `margin` pixels of its surroundings.

    Only that part is resampled. The slices say where the patch lies within it. An image that is then too
    small for the patch is enlarged until it fills it.
    """
    room = (np.array(image.shape[:2]) / factor).astype(int)
    if (room < shape).any():
        room = np.maximum(room, 1)
        enough = np.maximum(np.rint(room * max(np.array(shape) / room)).astype(int), shape)
        return central_patch(resize(resize(image, room.tolist()), enough.tolist()), shape, 1, margin)
    start = (room - shape) // 2
    low, high = np.maximum(start - margin, 0), np.minimum(start + shape + margin, room)
    if factor == 1:
        window = image[low[0] : high[0], low[1] : high[1]]
    else:
        corner = np.minimum(high * factor, image.shape[:2])
        window = resize(image, (high - low).tolist(), (*low[::-1] * factor, *corner[::-1]))
    top, left = start - low
    return window, (slice(top, top + shape[0]), slice(left, left + shape[1]))
