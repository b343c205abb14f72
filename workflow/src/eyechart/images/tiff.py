"""A TIFF can hold nearly anything. This module finds the one picture in it and interprets its bands.

The file may be in strips or tiles, planar, of either byte order, BigTIFF, signed or floating point. One band
beyond the colours is opacity if the file says so, and is otherwise dropped. More bands are an error.
"""

import logging
import math
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC

from eyechart.errors import InputError
from eyechart.images.raw import Raw, refuse_stack, require_size

MOST_PAGES = 200  # Later pages are not looked at.
_BANDS = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.MASK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.CIELAB: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
_ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # Every fault that matters is raised.


def read_tiff(path: str | Path) -> Raw | None:
    """Read a TIFF, or return None if it has a colour space that only Pillow converts."""
    with tifffile.TiffFile(path) as file:
        page = _picture(file)
        _require_usable(page, file.filehandle.size)
        is_jpeg = page.compression == COMPRESSION.JPEG and page.is_contiguous is False
        still_ycbcr = page.photometric == PHOTOMETRIC.YCBCR and not (is_jpeg and page.planarconfig == 1)
        if page.photometric == PHOTOMETRIC.CIELAB or still_ycbcr:
            if page.offset != file.pages.first.offset or page.bitspersample != 8:
                space = page.photometric.name
                raise InputError(f"this kind of TIFF in {space} colours is not read; save it as RGB")
            return None
        try:
            planes = page.asarray(squeeze=False, maxworkers=1)  # (separate, depth, h, w, interleaved)
        except NotImplementedError as error:
            raise InputError(f"this kind of TIFF is not read ({error}); save it as PNG") from error
        bands = np.moveaxis(planes[:, 0], 0, -1).reshape(page.imagelength, page.imagewidth, -1)
        return _interpreted(bands, page).upright(page.tags.valueof("Orientation", 1))


def _picture(file: tifffile.TiffFile) -> Any:
    """Return the largest page. All other pages must be its previews or masks."""
    pages: list[Any] = []
    for page in islice(file.pages, MOST_PAGES):
        pages += [page, *islice(page.pages or (), MOST_PAGES)]
    if not pages:
        raise ValueError("it holds no page")
    pages = [page for page in pages if not page.is_mask] or pages
    main = max(pages, key=lambda page: (page.imagelength * page.imagewidth, not page.is_reduced))
    full = [page for page in pages if page is main or not (page.is_reduced or _is_preview(page, main))]
    count = max(len(full), main.imagedepth, (file.imagej_metadata or {}).get("images", 1))
    if count > 1:
        raise refuse_stack(count if len(pages) < MOST_PAGES else f"{count} or more")
    return main


def _is_preview(page: Any, main: Any) -> bool:
    """Recognise a preview by its size, since not every writer flags its previews."""
    scale = page.imagewidth / main.imagewidth
    return scale <= 0.51 and abs(page.imagelength - scale * main.imagelength) <= 1 + 0.05 * page.imagelength


def _require_usable(page: Any, file_size: int) -> None:
    """Refuse a page that cannot be read, before any pixel is decoded."""
    require_size(max(page.imagelength * page.imagewidth, page.tilelength * page.tilewidth * page.tiledepth))
    kind = getattr(page.photometric, "name", page.photometric)
    if page.photometric not in _BANDS:
        raise InputError(
            f"this TIFF holds {kind} data, such as a camera's raw values; export it as RGB or grey"
        )
    usable, extra = _BANDS[page.photometric], page.samplesperpixel - _BANDS[page.photometric]
    grey_bands = page.photometric == PHOTOMETRIC.MINISBLACK and page.samplesperpixel in (3, 4)
    if not (extra == 0 or grey_bands or (extra == 1 and (usable > 1 or _alpha(page)))):
        raise InputError(
            f"this TIFF has {page.samplesperpixel} bands, and a picture has one of grey or three of colour; "
            "save the bands that matter as such a picture"
        )
    if page.dtype is None or page.dtype.kind not in "biuf":
        number_type = page.dtype or "an unusual type of"
        raise InputError(f"this TIFF holds {number_type} numbers; save it with 8 or 16 bits")
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        name = getattr(page.compression, "name", page.compression)
        raise InputError(f"this TIFF's compression, {name}, is not read; save it with LZW or Deflate")
    ends = [offset + count for offset, count in zip(page.dataoffsets, page.databytecounts, strict=False)]
    if len(ends) < math.prod(page.chunked) or max(ends) > file_size or not any(page.databytecounts):
        raise ValueError("some of its pixels are missing")


def _alpha(page: Any) -> EXTRASAMPLE | None:
    """Return the kind of opacity in the last band. A band is opacity only if the file says so."""
    return next((kind for kind in page.extrasamples[-1:] if kind in _ALPHAS), None)


def _interpreted(bands: np.ndarray, page: Any) -> Raw:
    bits = int(np.max(page.bitspersample))
    top = 1 if bands.dtype.kind == "f" else 2 ** (bits - (bands.dtype.kind == "i")) - 1
    if bits < 8 and page.photometric != PHOTOMETRIC.PALETTE:
        scale = 255 / top if np.ndim(page.bitspersample) == 0 else 1  # tifffile scales RGB565 itself.
        bands, top = np.rint(bands * scale).astype(np.uint8), 255
    if not (alpha := _alpha(page)):
        return Raw(_colours(bands, page, top))
    bands, opacity = bands[..., :-1], bands[..., -1] / np.float32(top)
    if alpha == EXTRASAMPLE.ASSOCALPHA:
        bands = _like(bands, np.minimum(bands / np.where(opacity > 0, opacity, 1)[..., None], top))
    return Raw.with_opacity(_colours(bands, page, top), opacity)


def _colours(bands: np.ndarray, page: Any, top: int) -> np.ndarray:
    match page.photometric:
        case PHOTOMETRIC.PALETTE:
            palette = page.colormap >> 8 if page.colormap.max() > 255 else page.colormap
            return palette.astype(np.uint8).T[bands[..., 0].astype(int)]
        case PHOTOMETRIC.SEPARATED:
            return _like(bands, (top - bands[..., :3].astype(float)) * (1 - bands[..., 3:4] / top))
        case PHOTOMETRIC.MINISWHITE:
            return top - bands[..., 0]
    return bands[..., :3] if bands.shape[2] >= 3 else bands[..., 0]


def _like(bands: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (values if bands.dtype.kind == "f" else np.rint(values)).astype(bands.dtype)
