"""JPEG, on a file's own pixels or on a reduced copy of them."""

import io
from functools import cache

import cv2
import numpy as np
from PIL import Image

from eyechart.degrade.scene import JPEG_BLOCK
from eyechart.degrade.steps.shot import Shot, as_bytes


def jpeg(pixels: np.ndarray, quality: float, shot: Shot) -> np.ndarray:
    """A reduced copy holds only the low frequencies of each block, so those are quantised as JPEG would."""
    side = max(round(JPEG_BLOCK / shot.binning), 1)
    if side == JPEG_BLOCK:
        return through_jpeg(as_bytes(pixels), int(quality))
    (light, colour), pixels = _tables(int(quality)), pixels.astype(np.float32).clip(0, 255)
    if pixels.ndim == 2:
        return _quantised(pixels - 128, side, light) + 128
    luma, *chromas = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))  # Floats have their zero at 0.5.
    planes = [
        _quantised(luma - 128, side, light) + 128,
        *(_quantised(each - 0.5, 2 * side, colour) + 0.5 for each in chromas),
    ]
    return cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2RGB)


def through_jpeg(picture: np.ndarray, quality: int) -> np.ndarray:
    """Save the picture as JPEG and read it back. OpenCV gives the same pixels as Pillow, but faster."""
    colour = picture.ndim == 3
    pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if colour else picture
    _, file = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(file, cv2.IMREAD_COLOR_RGB if colour else cv2.IMREAD_GRAYSCALE))


def _quantised(plane: np.ndarray, side: int, table: np.ndarray) -> np.ndarray:
    """Quantise the cosine transform of each block of that side. The table is for blocks of 8 px."""
    padded = np.pad(plane, [(0, -length % side) for length in plane.shape], "edge")
    height, width = padded.shape
    cosines = cv2.dct(np.eye(side, dtype=np.float32), flags=cv2.DCT_ROWS).T
    blocks = padded.reshape(height // side, side, width // side, side).swapaxes(1, 2).reshape(-1, side**2)
    basis, steps = np.kron(cosines, cosines), table[:side, :side].ravel() * (side / JPEG_BLOCK)
    blocks = (np.rint(blocks @ basis.T / steps) * steps) @ basis
    restored = blocks.reshape(height // side, width // side, side, side).swapaxes(1, 2).reshape(padded.shape)
    return restored[: plane.shape[0], : plane.shape[1]]


@cache
def _tables(quality: int) -> list[np.ndarray]:
    """JPEG's steps for light and for colour, padded with steps that wipe out all higher frequencies."""
    Image.new("RGB", (1, 1)).save(file := io.BytesIO(), "JPEG", quality=quality)
    tables = Image.open(file).quantization.values()  # type: ignore[attr-defined]
    return [np.pad(np.array(each, np.float32).reshape(8, 8), (0, 8), constant_values=1e9) for each in tables]
