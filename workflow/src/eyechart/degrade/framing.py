"""Bringing an image, grey or RGB, to the working size."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from eyechart.images import to_grey


def resize(image: np.ndarray, shape: Sequence[int], box: tuple[float, ...] | None = None) -> np.ndarray:
    """Anti-aliased bicubic resampling of the image, or of its part (left, top, right, bottom)."""
    height, width = shape
    picture = Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC, box)  # type: ignore[arg-type]
    return np.asarray(picture)


def frame(image: np.ndarray, framing: str, shape: Sequence[int]) -> np.ndarray:
    """The whole picture at the working size, or its central patch."""
    if framing == "resize":
        return resize(image, shape)
    patch, inner = central_patch(image, shape)
    return patch[inner]


def central_patch(
    image: np.ndarray, shape: Sequence[int], factor: float = 1, margin: int = 0
) -> tuple[np.ndarray, tuple[slice, slice]]:
    """The centre of the image shrunk by `factor`, with up to `margin` pixels of its surroundings.

    Only that part is resampled. The slices say where the patch lies within it.
    """
    room = (np.array(image.shape[:2]) / factor).astype(int)
    start = np.maximum(room - shape, 0) // 2
    low, high = np.maximum(start - margin, 0), np.minimum(start + shape + margin, room)
    if factor == 1:
        window = image[low[0] : high[0], low[1] : high[1]]
    else:
        corner = np.minimum(high * factor, image.shape[:2])
        window = resize(image, (high - low).tolist(), (*low[::-1] * factor, *corner[::-1]))
    top, left = start - low
    return window, (slice(top, top + shape[0]), slice(left, left + shape[1]))


def with_channels(images: np.ndarray, colour: bool) -> np.ndarray:
    """A batch as RGB (n, height, width, 3) or as grey (n, height, width)."""
    if colour == (images.ndim == 4):
        return images
    return np.repeat(images[..., None], 3, axis=-1) if colour else to_grey(images)
