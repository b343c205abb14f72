"""Image files to 8-bit arrays: upright, opaque, and the same whatever format or depth holds the picture."""

from pathlib import Path

import numpy as np
from PIL import Image

from eyechart.images.decoding import blamed, decode
from eyechart.images.depth import Window, own_window, to_eight_bits
from eyechart.images.raw import Raw, of_picture


def load(path: str | Path) -> np.ndarray:
    """Read an image as grey, uint8 (h, w)."""
    pixels = load_pixels(path)
    return pixels if pixels.ndim == 2 else to_grey(pixels)


def load_pixels(path: str | Path) -> np.ndarray:
    """Read an image on its own, as uint8 (h, w) if the picture is grey, or else (h, w, 3).

    EXIF rotation is applied and transparency is laid over white.
    """
    raw = decode(path)
    return flattened(raw, own_window(raw.values))


def load_in(path: str | Path, window: Window | None) -> np.ndarray:
    """The same on the scale of a data set or a model, which has no `window` if its files have 8 bits."""
    raw = decode(path)
    with blamed(path):
        return flattened(raw, window)


def pixels_of(picture: Image.Image) -> np.ndarray:
    """The same of an 8-bit picture in memory."""
    return flattened(of_picture(picture), None)


def flattened(raw: Raw, window: Window | None) -> np.ndarray:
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
    """ITU-R 601 luma, as in Pillow's mode "L": uint8 (..., 3) to uint8 (...)."""
    rows = rgb.reshape(-1, *np.atleast_2d(rgb).shape[-2:])
    return np.array(Image.fromarray(rows).convert("L")).reshape(rgb.shape[:-1])
