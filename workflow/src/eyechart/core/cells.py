"""A local model looks at a picture in square cells, and its map holds a number for each."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from eyechart.core.pixels import resize, with_channels

CELL = 16  # The side of a cell, in the pixels of the framed picture.
FAINTEST = 0.2  # A cell with a lower chance of a defect is not coloured.
OPACITY = 0.55
UNDER, OVER = (255, 200, 0), (230, 0, 60)  # The colours of cells under and over the threshold.


def grid_of(shape: Sequence[int]) -> tuple[int, int]:
    """The rows and columns of cells that cover a picture."""
    return -(-shape[0] // CELL), -(-shape[1] // CELL)


def local_shape(sizes: np.ndarray, pixels: int) -> tuple[int, int]:
    """The median of the files' heights and widths, shrunk in proportion to about `pixels`, in whole cells."""
    median = np.median(sizes, axis=0)
    cells = np.rint(median * min(np.sqrt(pixels / median.prod()), 1) / CELL).clip(min=2)
    return CELL * int(cells[0]), CELL * int(cells[1])


def peak_of(chances: np.ndarray, shape: Sequence[int]) -> tuple[int, int]:
    """The x and y of the middle of a map's highest cell, in a file of that height and width."""
    place = np.unravel_index(chances.argmax(), chances.shape)
    y, x = (np.add(place, 0.5) / chances.shape * shape[:2]).astype(int).tolist()
    return x, y


def covered(mask: np.ndarray, grid: Sequence[int]) -> np.ndarray:
    """The share of each cell that a mask covers."""
    return np.asarray(
        Image.fromarray(mask.astype(np.float32)).resize((grid[1], grid[0]), Image.Resampling.BOX)
    )


def is_on_defect(chances: np.ndarray, mask: np.ndarray) -> bool:
    """Whether the mask reaches into the map's highest cell or one of its eight neighbours."""
    row, column = map(int, np.unravel_index(chances.argmax(), chances.shape))
    return bool(
        covered(mask, chances.shape)[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any()
    )


def drawn_over(image: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Lay a map over its image, in RGB. A frame surrounds the peak, so that the defect stays in view."""
    smooth = resize(chances.astype(np.float32), image.shape[:2], interpolation="bilinear")[..., None]
    opacity = OPACITY * np.interp(smooth, [FAINTEST, 0.5], [0, 1])
    mixed = (1 - opacity) * with_channels(image[None], True)[0] + opacity * np.where(
        smooth > 0.5, OVER, UNDER
    )
    picture = Image.fromarray(mixed.round().astype(np.uint8))
    peak, reach = np.array(peak_of(chances, image.shape)), 1.5 * np.divide(picture.size, chances.shape[::-1])
    corners = np.concatenate([peak - reach, peak + reach]).tolist()
    ImageDraw.Draw(picture).rectangle(corners, outline=(0, 200, 255), width=max(max(picture.size) // 200, 1))
    return np.asarray(picture)
