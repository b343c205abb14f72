"""The built-in feature of local models: how strong the edges, spots and lines in each cell of a picture are.

It works on the logarithm of the brightness, so a change of exposure leaves nearly all of it alone.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from eyechart.core.cells import CELL, grid_of
from eyechart.features.batches import checked_images
from eyechart.images import to_grey

OCTAVES = 4
LINE_OCTAVES = 2  # Lines are sought in this many of the finest octaves.
SURROUNDINGS = (15, 15)  # A spot is held against the mean of this many pixels of its octave.
LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 8)  # The offset keeps the noise of black in bounds.
FAINT = 0.01  # Responses grow linearly up to this contrast, and logarithmically beyond it.
FAR = 4  # All cells that lie this far from the border are alike.


def cells(images: np.ndarray) -> np.ndarray:
    """Describe grey or RGB uint8 images as float32 (n, rows, columns, d). Colour adds to `d`."""
    return np.stack([_describe(image) for image in checked_images(images, colour=True)])


def _describe(image: np.ndarray) -> np.ndarray:
    grid = grid_of(image.shape)
    padding = [(0, -side % CELL) for side in image.shape[:2]] + [(0, 0)] * (image.ndim - 2)
    image = np.pad(image, padding, "symmetric")
    plane = cv2.LUT(image if image.ndim == 2 else to_grey(image), LOGARITHMS)
    responses = [*_structure(plane), *(_colour(cv2.LUT(image, LOGARITHMS)) if image.ndim == 3 else ())]
    light = _shrunk(plane, CELL)
    depths = (np.log1p(np.minimum(np.arange(size), np.arange(size)[::-1]).clip(max=FAR)) for size in grid)
    others = [light, light - np.median(light), *np.meshgrid(*depths, indexing="ij")]
    return np.stack([*np.arcsinh(np.array(responses) / FAINT), *others], axis=-1, dtype=np.float32)


def _structure(plane: np.ndarray) -> Iterator[np.ndarray]:
    """Yield a value per cell for each response, from hairlines to the coarsest octave."""
    for order, along in (((2, 0), (1, 5)), ((0, 2), (5, 1))):
        yield from _pooled(cv2.blur(cv2.Sobel(plane, -1, *order, ksize=1, scale=0.5), along), CELL)
    for octave in range(OCTAVES):
        side, smooth = CELL >> octave, cv2.GaussianBlur(plane, (0, 0), 1)
        x, y, xy, xx, yy = (
            cv2.Sobel(smooth, -1, *order, scale=0.25, borderType=cv2.BORDER_REPLICATE)
            for order in ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2))
        )
        for unsigned in map(np.abs, (x, y, xy)):
            yield from (_extreme(unsigned, side, np.maximum), _shrunk(unsigned, side))
        bend, spread = xx + yy, cv2.magnitude(xx - yy, 2 * xy)
        for signed in (xx, yy, bend + spread, bend - spread, smooth - cv2.blur(smooth, SURROUNDINGS)):
            yield from _pooled(signed, side)
        for line in _lines(xx, yy, xy) if octave < LINE_OCTAVES else ():
            yield from (_extreme(line, side, pick) for pick in (np.maximum, np.minimum))
        plane = _shrunk(smooth, 2)


def _lines(xx: np.ndarray, yy: np.ndarray, xy: np.ndarray) -> list[np.ndarray]:
    """The bend across each of four directions, averaged along it. That lifts a faint line out of texture."""
    diagonal, half = np.eye(7, dtype=np.float32) / 7, (xx + yy) / 2
    slanted = cv2.filter2D(half - xy, -1, diagonal), cv2.filter2D(half + xy, -1, diagonal[::-1])
    return [cv2.blur(yy, (9, 1)), cv2.blur(xx, (1, 9)), *slanted]


def _colour(planes: np.ndarray) -> Iterator[np.ndarray]:
    for channel in (0, 2):
        hue = cv2.GaussianBlur(_shrunk(planes[..., channel] - planes[..., 1], 2), (0, 0), 1)
        yield _shrunk(hue, CELL // 2)
        for background in (cv2.blur(hue, SURROUNDINGS), hue.mean()):
            yield from _pooled(hue - background, CELL // 2)


def _pooled(plane: np.ndarray, side: int) -> list[np.ndarray]:
    return [
        _extreme(plane, side, np.maximum),
        _extreme(plane, side, np.minimum),
        _shrunk(np.abs(plane), side),
    ]


def _extreme(plane: np.ndarray, side: int, pick: np.ufunc) -> np.ndarray:
    """NumPy reduces whole rows far quicker than short runs, so the plane is turned in between."""
    for _ in range(2):
        plane = np.ascontiguousarray(pick.reduce(plane.reshape(-1, side, plane.shape[1]), axis=1).T)
    return plane


def _shrunk(plane: np.ndarray, factor: int) -> np.ndarray:
    return cv2.resize(plane, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
