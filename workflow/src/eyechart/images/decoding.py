"""Decode an image file of any format. Every error names the file and the cause."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from eyechart.errors import InputError
from eyechart.images.deep_jpeg import read_deep_jpeg, read_deep_jpeg2000
from eyechart.images.raw import TOO_LARGE, Raw, of_picture, refuse_stack, require_size
from eyechart.io.filetypes import FOREIGN, READABLE, kind_of_file

WORKING_BYTES = 8  # A decoder may need this many for each pixel, besides the picture.


def decode(path: str | Path) -> Raw:
    # The warnings are about odd metadata, or about sizes that are within our own limit.
    with blamed(path), warnings.catch_warnings(action="ignore"):
        kind = kind_of_file(path)
        if kind not in READABLE:
            raise InputError(_not_an_image(kind, Path(path)))
        raw = _decode_as(path, kind)
        if raw.values.dtype.kind == "f" and not np.isfinite(raw.values).all():
            raise InputError("it holds values that are not numbers, or are infinite; fill them in")
        return raw


@contextmanager
def blamed(path: str | Path) -> Iterator[None]:
    """Turn any error in the block into an `InputError` that names the file."""
    try:
        yield
    except Exception as error:  # Decoders raise anything from SyntaxError to KeyError on a damaged file.
        raise InputError(f"{path}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    match error:
        case InputError():
            return str(error)
        case Image.DecompressionBombError():
            return TOO_LARGE
        case MemoryError():
            return "there is not enough memory to decode it; free some, or shrink the image"
        case FileNotFoundError():
            return "no such file"
        case UnidentifiedImageError():
            return "the image is truncated or damaged (its header cannot be read)"
        case OSError(strerror=str(reason)):
            return reason.lower()
    return f"the image is truncated or damaged ({' '.join(str(error).split())[:200]})"


def _not_an_image(kind: str | None, path: Path) -> str:
    if kind in FOREIGN:
        return f"this is {kind}; eyechart reads pictures such as PNG, JPEG and TIFF"
    if path.stat().st_size == 0:
        return "the file is empty"
    return "not a PNG, JPEG, TIFF, BMP, WebP, GIF, AVIF, HEIC, JPEG 2000, PGM or PPM image"


def _decode_as(path: str | Path, kind: str) -> Raw:
    """Decode with Pillow, unless the file is a TIFF that tifffile can convert."""
    if kind == "TIFF":
        from eyechart.images.tiff import read_tiff  # This is slow to import.

        if raw := read_tiff(path):
            return raw
    if kind == "JPEG" and (raw := read_deep_jpeg(path)):
        return raw
    if kind == "HEIF":
        from pillow_heif import register_heif_opener

        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
    with Path(path).open("rb") as file, Image.open(file, formats=[kind]) as image:
        require_size(image.width * image.height)
        # A phone's further pictures are depth maps and previews, and its first is the photo.
        if kind not in ("JPEG", "TIFF") and (pages := getattr(image, "n_frames", 1)) > 1:
            raise refuse_stack(pages)
        if kind == "JPEG2000" and (raw := read_deep_jpeg2000(path, image)):
            return raw
        try:
            raw = _deep_colour(path) if _is_deep_colour(image) else _values_of(image)
        except OSError:  # A decoder that runs out of memory reports a broken file, so ask for as much.
            np.empty((image.height, image.width, WORKING_BYTES), np.uint8)
            raise
        return raw.upright(image.getexif().get(ExifTags.Base.Orientation, 1))  # Pillow turns a TIFF itself.


def _values_of(image: Image.Image) -> Raw:
    if image.mode[0] not in "IF":
        return of_picture(image)
    values = np.asarray(image)
    if "transparency" in image.info:
        return Raw.with_opacity(values, values != image.info["transparency"])
    return Raw(values)


def _is_deep_colour(image: Image.Image) -> bool:
    """Tell whether a colour image has 16 bits per channel, which Pillow's mode does not show."""
    tiles = getattr(image, "tile", None) if image.mode in ("RGB", "RGBA") else None
    if not tiles or image.format not in ("PNG", "PPM"):
        return False
    return ";16" in tiles[0].args if image.format == "PNG" else tiles[0].args[-1] == 65535


def _deep_colour(path: str | Path) -> Raw:
    """Read 16-bit colour with OpenCV, since Pillow drops the low byte of each value."""
    import cv2  # This is slow to import and seldom needed.

    channels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    if channels is None:
        raise ValueError("its pixels cannot be decoded")
    values = channels[..., 2::-1]
    return Raw.with_opacity(values, channels[..., 3] / 65535) if channels.shape[2] == 4 else Raw(values)
