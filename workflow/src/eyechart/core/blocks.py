"""The blocks of Xu et al.: a grid for separation, and overlapping masks for occlusion.

An image's *views* are the whole image, then its separation blocks, then its occlusion blocks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.core.pixels import resize
from eyechart.core.predictions import RELATED
from eyechart.errors import InputError

SMALLEST = 4  # Pixels in a side of a block.
# (top, left, bottom, right) as shares of the image: the top, bottom, left and right halves.
HALVES = ((0, 0, 0.5, 1), (0.5, 0, 1, 1), (0, 0, 1, 0.5), (0, 0.5, 1, 1))

# A fill turns a block into what a model is shown, given the height and width of the whole picture.
Fill = Callable[[np.ndarray, Sequence[int]], np.ndarray]


@dataclass(frozen=True)
class Blocks:
    grid: int = 2
    masks: Sequence[Sequence[float]] = HALVES

    @property
    def separation(self) -> slice:
        return slice(1, 1 + self.grid**2)

    @property
    def occlusion(self) -> slice:
        return slice(self.separation.stop, self.views)

    @property
    def views(self) -> int:
        return 1 + self.grid**2 + len(self.masks)

    def shares(self) -> np.ndarray:
        """Each view as (top, left, bottom, right), in shares of the image."""
        cells = [(row, column, row + 1, column + 1) for row, column in np.ndindex(self.grid, self.grid)]
        return np.vstack([(0, 0, 1, 1), np.array(cells) / self.grid, self.masks])

    def boxes(self, height: int, width: int) -> np.ndarray:
        return to_pixels(self.shares(), height, width)

    def require_room(self, shape: Sequence[int]) -> None:
        for top, left, bottom, right in self.shares():
            if min((bottom - top) * shape[0], (right - left) * shape[1]) < SMALLEST:
                raise InputError(
                    f"blocks: the block [{top:g}, {left:g}, {bottom:g}, {right:g}] "
                    f"(top, left, bottom, right) has a side of under {SMALLEST} px"
                )


def to_pixels(shares: np.ndarray, height: int, width: int) -> np.ndarray:
    """Convert shares to boxes of top, left, bottom and right in pixels. The last two are exclusive."""
    return np.floor(shares * (height, width, height, width) + 1e-9).astype(np.int64)


def crop(images: np.ndarray, box: np.ndarray) -> np.ndarray:
    top, left, bottom, right = box
    return np.ascontiguousarray(images[:, top:bottom, left:right])


def as_cut(block: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    return block


def enlarged(block: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    return resize(block, shape)


def tiled(block: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """The block at its own scale, mirrored until it fills the picture. A texture keeps its coarseness."""
    padding = [(0, full - side) for full, side in zip((*shape, *block.shape[2:]), block.shape, strict=True)]
    return np.pad(block, padding, "symmetric")


def padded(block: np.ndarray, shape: Sequence[int]) -> np.ndarray:
    """The block at its own scale, on a ground of its median colour. An object keeps its size."""
    picture = np.full((*shape, *block.shape[2:]), np.median(block, axis=(0, 1)), np.uint8)
    top, left = (np.subtract(shape, block.shape[:2]) // 2).tolist()
    picture[top : top + block.shape[0], left : left + block.shape[1]] = block
    return picture


def block_indices(mode: str, block_levels: Sequence[int], available: int) -> np.ndarray:
    """The indices of the levels whose pictures are cut into blocks.

    A level past the end of the ladder stands for its last level.
    """
    return np.unique(np.minimum([] if mode == RELATED else block_levels, available)).astype(int) - 1
