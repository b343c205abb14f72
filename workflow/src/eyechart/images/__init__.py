"""Read image files as upright, opaque 8-bit arrays, whatever their format and bit depth."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from eyechart.errors import InputError
from eyechart.images.decoding import blamed, decode
from eyechart.images.depth import Window, own_window, to_eight_bits
from eyechart.images.raw import Raw, of_picture


def load(path: str | Path) -> np.ndarray:
    """Read an image file as grey.

    EXIF rotation is applied, transparency is laid over white, and deeper images are scaled to 8 bits.

    Parameters
    ----------
    path : a PNG, JPEG, TIFF, BMP, WebP, GIF, AVIF, HEIC, JPEG 2000, PGM or PPM file.

    Returns
    -------
    uint8 (height, width).

    Raises
    ------
    InputError : if the file is missing, damaged, too large or no image, or if it holds several pages.

    Examples
    --------
    >>> from PIL import Image
    >>> from eyechart.images import load
    >>> Image.new("RGB", (3, 2), "red").save("red.png")
    >>> load("red.png")
    array([[76, 76, 76],
           [76, 76, 76]], dtype=uint8)
    """
    pixels = load_pixels(path)
    return pixels if pixels.ndim == 2 else to_grey(pixels)


def load_pixels(path: str | Path) -> np.ndarray:
    """Read an image on its own, as uint8 (h, w) if the picture is grey, or else (h, w, 3).

    EXIF rotation is applied and transparency is laid over white.
    """
    raw = decode(path)
    return flattened(raw, own_window(raw.values))


def load_in(path: str | Path, window: Window | None) -> np.ndarray:
    """Read an image on the intensity scale of a data set or a model.

    `window` is None if the files of that data set or model have 8 bits.
    """
    raw = decode(path)
    with blamed(path):
        return flattened(raw, window)


def array_in(image: ArrayLike, window: Window | None) -> np.ndarray:
    """Convert an array in the way that `load_in` converts a file. One of 8 bits is taken as it is."""
    values = np.asarray(image)
    values = values[..., 0] if values.shape[2:] == (1,) else values
    if (
        values.ndim < 2
        or values.shape[2:] not in ((), (3,))
        or not values.size
        or values.dtype.kind not in "iuf"
    ):
        raise InputError(
            f"the image: expected numbers (height, width) or (height, width, 3), not {values.dtype} "
            f"{values.shape}"
        )
    if not np.isfinite(values).all():
        raise InputError("the image: it holds values that are not numbers, or are infinite")
    with blamed("the image"):
        return values if values.dtype == np.uint8 else flattened(Raw(values), window)


def pixels_of(picture: Image.Image) -> np.ndarray:
    """Convert an 8-bit Pillow image in the way that `load_pixels` converts a file."""
    return flattened(of_picture(picture), None)


def flattened(raw: Raw, window: Window | None) -> np.ndarray:
    """Scale a decoded picture to 8 bits, lay it over white, and keep one channel if it is grey."""
    pixels = to_eight_bits(raw.values, window)
    if raw.opacity is not None:
        picture = Image.fromarray(pixels).convert("RGBA")
        paper = Image.new("RGBA", pixels.shape[1::-1], "white")
        picture.putalpha(Image.fromarray(raw.opacity))
        pixels = np.array(Image.alpha_composite(paper, picture).convert("RGB"))
    if pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., c]) for c in (1, 2)):
        pixels = pixels[..., 0]
    return np.require(pixels, requirements=["C", "W"])


def to_grey(rgb: np.ndarray) -> np.ndarray:
    """Convert uint8 (..., 3) to uint8 (...) with the ITU-R 601 luma, as Pillow's mode "L" does."""
    rows = rgb.reshape(-1, *np.atleast_2d(rgb).shape[-2:])
    return np.array(Image.fromarray(rows).convert("L")).reshape(rgb.shape[:-1])
