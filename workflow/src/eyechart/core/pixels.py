"""The size and the channels of uint8 pictures."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from eyechart.images import to_grey


def resize(
    image: np.ndarray,
    shape: Sequence[int],
    box: tuple[float, ...] | None = None,
    interpolation: str = "bicubic",
) -> np.ndarray:
    """Resample the image, or its `box` (left, top, right, bottom), with anti-aliasing."""
    height, width = shape
    if box is None and image.shape[:2] == (height, width):
        return image
    method = Image.Resampling[interpolation.upper()]
    return np.asarray(Image.fromarray(image).resize((width, height), method, box))  # type: ignore[arg-type]


def with_channels(images: np.ndarray, colour: bool) -> np.ndarray:
    """A batch as RGB (n, height, width, 3) or as grey (n, height, width)."""
    if colour == (images.ndim == 4):
        return images
    return np.repeat(images[..., None], 3, axis=-1) if colour else to_grey(images)
