"""Image files to 8-bit arrays: upright, opaque, and the same whatever format holds the picture."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageSequence, UnidentifiedImageError

from eyechart.errors import InputError

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "PPM")
MAX_PIXELS = 120_000_000
USUAL_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))

# By EXIF orientation. ImageOps.exif_transpose would also rewrite the metadata, which fails on odd tags.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_LARGE = f"the image is over the limit of {MAX_PIXELS // 10**6} million pixels; shrink or tile it"


def load(path: str | Path, white: int | None = None) -> np.ndarray:
    """Read an image as grey, uint8 (h, w). See `load_pixels` for `white`."""
    pixels = load_pixels(path, white)
    return pixels if pixels.ndim == 2 else to_grey(pixels)


def load_pixels(path: str | Path, white: int | None = None) -> np.ndarray:
    """Read an image as uint8 (h, w) if the picture is grey, or else (h, w, 3).

    EXIF rotation is applied and transparency is laid over white. `white` is the raw value of a
    16-bit image that becomes 255, by default `own_white(path)`. Other images ignore it.
    """
    with _opened(path) as image:
        if _is_deep(image):
            picture = _scale_deep(image, path, white)
        elif image.mode == "F":
            picture = _scale_float(image)
        else:
            picture = image
        picture.load()  # A TIFF turns itself upright here and drops its tag.
        turn = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
        return pixels_of(picture if turn is None else picture.transpose(turn))


def pixels_of(picture: Image.Image) -> np.ndarray:
    """An 8-bit picture as uint8 (h, w) if it is grey, or else (h, w, 3)."""
    pixels = np.array(_opaque(picture))
    if pixels.ndim == 3 and all(np.array_equal(pixels[..., 0], pixels[..., c]) for c in (1, 2)):
        return pixels[..., 0].copy()
    return pixels


def own_white(path: str | Path) -> int | None:
    """The top of the smallest usual bit depth that holds a 16-bit image, such as 4095 for 12-bit data.

    Other images give None and are not decoded.
    """
    with _opened(path) as image:
        if not _is_deep(image):
            return None
        values, _ = _read_deep(image, path)
        return _usual_white(values)


def to_grey(rgb: np.ndarray) -> np.ndarray:
    """ITU-R 601 luma, as in Pillow's mode "L": uint8 (..., 3) to uint8 (...)."""
    rows = rgb.reshape(-1, *np.atleast_2d(rgb).shape[-2:])
    return np.array(Image.fromarray(rows).convert("L")).reshape(rgb.shape[:-1])


@contextmanager
def _opened(path: str | Path) -> Iterator[Image.Image]:
    """Open and vet an image. Whatever then fails, here or in the caller's block, names the file."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Odd metadata, and sizes that MAX_PIXELS allows.
            Path(path).open("rb") as file,  # Given a name, Pillow scrambles rotated, uncompressed TIFFs.
            Image.open(file, formats=FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise InputError(_TOO_LARGE)
            if (pages := _count_pages(image)) > 1:
                raise InputError(f"the file holds {pages} pages or frames; save each as a file of its own")
            yield image
    except Exception as error:  # Decoders raise anything from SyntaxError to KeyError on a damaged file.
        raise InputError(f"{path}: {_cause(error, Path(path))}") from error


def _cause(error: Exception, path: Path) -> str:
    match error:
        case InputError():
            return str(error)
        case Image.DecompressionBombError():
            return _TOO_LARGE
        case FileNotFoundError():
            return "no such file"
        case UnidentifiedImageError() if path.stat().st_size == 0:
            return "the file is empty"
        case UnidentifiedImageError():
            return "not a readable PNG, JPEG, TIFF, BMP, WebP, PGM or PPM image"
        case OSError(strerror=str(reason)):
            return reason.lower()
    return f"the image is truncated or damaged ({error})"


def _count_pages(image: Image.Image) -> int:
    """Count pictures, leaving out a phone's depth maps and a TIFF's reduced copies."""
    pages = getattr(image, "n_frames", 1)
    if pages == 1 or image.format == "MPO":
        return 1
    if image.format == "TIFF":
        frames = ImageSequence.Iterator(image)
        reduced = [page.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1 for page in frames]
        image.seek(0)
        return pages - sum(reduced[1:])
    return pages


def _is_deep(image: Image.Image) -> bool:
    """Whether samples are integers of over 8 bits. Pillow's mode hides that for colour."""
    if image.mode in ("RGB", "RGBA") and (tiles := getattr(image, "tile", None)):
        match image.format:
            case "PNG":
                return ";16" in tiles[0].args
            case "TIFF":
                return np.max(image.getexif()[ExifTags.Base.BitsPerSample]) > 8
            case "PPM":
                return tiles[0].args[-1] == 65535
    return image.mode.startswith("I")


def _read_deep(image: Image.Image, path: str | Path) -> tuple[np.ndarray, np.ndarray | None]:
    """Raw values, (h, w) or (h, w, 3), and the 16-bit opacity if there is one."""
    values = np.asarray(image)
    opacity = None
    if values.ndim == 3:
        channels = _read_deep_colour(image, path)
        values = channels[..., 2::-1]
        opacity = channels[..., 3] if channels.shape[2] == 4 else None
    elif "transparency" in image.info:
        opacity = np.where(values == image.info["transparency"], 0, 65535)
    elif image.format == "TIFF" and image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0:
        values = 65535 - values  # Zero is white here, and Pillow inverts only 8-bit files.

    if opacity is not None:
        values = values.copy()
        values[opacity == 0] = 0  # What cannot be seen must not set the scale.
    _require_range(values, USUAL_WHITES[-1])
    return values, opacity


def _read_deep_colour(image: Image.Image, path: str | Path) -> np.ndarray:
    """BGR or BGRA from OpenCV, since Pillow drops the low byte of each value."""
    import cv2  # Slow to import and seldom needed.

    channels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
    in_planes = image.getexif().get(ExifTags.Base.PlanarConfiguration) == 2  # OpenCV scrambles these.
    if channels is None or in_planes:
        raise InputError("this kind of 16-bit colour image cannot be read; save it as PNG")
    return channels


def _usual_white(values: np.ndarray) -> int:
    peak = values.max()
    return next(white for white in USUAL_WHITES if white >= peak)


def _scale_deep(image: Image.Image, path: str | Path, white: int | None) -> Image.Image:
    values, opacity = _read_deep(image, path)
    white = white or _usual_white(values)
    if values.max() > white:
        raise InputError(f"it holds the value {values.max()}, but white is {white} in this data set")
    scaled = _to_8_bits(values, white)
    if opacity is not None:
        scaled.putalpha(_to_8_bits(opacity, 65535))
    return scaled


def _scale_float(image: Image.Image) -> Image.Image:
    values = np.asarray(image)
    _require_range(values, 1)
    return _to_8_bits(values, 1)


def _require_range(values: np.ndarray, top: int) -> None:
    low, high = values.min(), values.max()
    if not 0 <= low <= high <= top:
        raise InputError(
            f"its {values.dtype} values run from {low:g} to {high:g}, outside 0 to {top}; "
            "save the images with 8 or 16 bits, on one scale"
        )


def _to_8_bits(values: np.ndarray, white: int) -> Image.Image:
    return Image.fromarray(np.rint(values * (255 / white)).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    """The picture in mode L or RGB, with any transparency laid over white."""
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("L", "RGB") else image.convert("RGB")
