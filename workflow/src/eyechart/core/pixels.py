"""The size, the channels and the grain of uint8 pictures."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from eyechart.images import to_grey

LARGE = (
    100_000  # For pictures of this many values, compiled resampling is worth the time that it takes to load.
)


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


def resize_quickly(
    image: np.ndarray, shape: Sequence[int], interpolation: str = "bicubic", part: Sequence[range] = ()
) -> np.ndarray:
    """This may round otherwise than `resize`, so it is for degraded pictures. `part` is rows and columns."""
    rows, columns = part or map(range, shape)
    is_large = max(image.size, shape[0] * shape[1] * image[0, 0].size) >= LARGE
    if is_large and interpolation in ("bilinear", "bicubic") and image.shape[:2] != tuple(shape):
        from eyechart.core.resampling import resampled  # Slow to import.

        return resampled(image, shape, interpolation, (rows, columns))
    return resize(image, shape, None, interpolation)[rows.start : rows.stop, columns.start : columns.stop]


def with_channels(images: np.ndarray, colour: bool) -> np.ndarray:
    """A batch as RGB (n, height, width, 3) or as grey (n, height, width)."""
    if colour == (images.ndim == 4):
        return images
    return np.repeat(images[..., None], 3, axis=-1) if colour else to_grey(images)


def grain_of(image: np.ndarray) -> float:
    """Estimate the sigma of white noise from second differences, in the flattest unclipped ninth."""
    plane = greys = image if image.ndim == 2 else image[..., 1]
    if min(plane.shape) < 5:
        return 0
    for _ in range(2):
        centres = np.arange(1, len(plane) - 1, max(len(plane) // 60, 1))
        plane = (plane[centres - 1].astype(np.float32) + plane[centres + 1] - 2.0 * plane[centres]).T
        greys = greys[centres].T
    rough, light = map(_ninths, (np.abs(plane), greys))
    return float(min(rough[(light > 2) & (light < 253)], default=0)) / (6 * np.sqrt(2 / np.pi))


def _ninths(plane: np.ndarray) -> np.ndarray:
    """The mean of each of three by three parts."""
    for _ in range(2):
        starts = (np.arange(4) * len(plane) + 1) // 3
        plane = np.add.reduceat(plane, starts[:3], dtype=np.float32).T / np.diff(starts)
    return plane
