"""The region adjacency tree: which patches of a thresholded image enclose which.

OpenCV's contour hierarchy holds the same tree, but it always joins diagonal neighbours in favour of
white, so a picture and its negative differ, and it slows down badly on noise. Here runs of pixels are
joined by union-find, and the grey values decide each diagonal.

Reference: Costanza and Robinson (2003), as described in Xu et al. (2021), section 2.2.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eyechart.core.jit import compiled

NONE = -1


class Runs(NamedTuple):
    """The image as horizontal runs of one shade, in reading order."""

    start: np.ndarray  # Flat index of each run's first pixel, then the size of the image.
    node: np.ndarray
    shape: tuple[int, int]


@dataclass(frozen=True)
class Tree:
    """One entry per node, a connected patch that is all dark or all light. Parents come first."""

    parent: np.ndarray  # NONE for a patch that touches the frame, since nothing encloses it.
    area: np.ndarray  # In pixels, with everything that it encloses.
    box: np.ndarray  # (nodes, 4): top, left, bottom, right, the last two exclusive.
    dark: np.ndarray
    runs: Runs

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def pixels(self) -> int:
        return int(self.runs.start[-1])

    def children(self, node: int) -> np.ndarray:
        return np.flatnonzero(self.parent == node)

    def sum_children(self, values: np.ndarray) -> np.ndarray:
        """Sum `values` over the children of each node."""
        return np.bincount(self.parent - NONE, values, len(self) + 1)[1:]

    def labels(self) -> np.ndarray:
        """Return the node of each pixel, as int32 (height, width)."""
        return np.repeat(self.runs.node, np.diff(self.runs.start)).reshape(self.runs.shape)


def region_tree(values: np.ndarray, threshold: float, min_area: int = 1) -> Tree:
    """The tree of a (height, width) image in which values below `threshold` are dark.

    An enclosed patch of fewer than `min_area` pixels is a speck, and becomes part of its parent.
    """
    values = np.require(values, np.float32, ["C", "W"])
    dark = (values < np.float32(threshold)).ravel()
    start, row_start = _runs(dark, values.shape[1])
    patch, first_run = _patches(values, np.float32(threshold), dark, start, row_start)
    parent, area, box = _nest(start, row_start, patch, first_run, values.shape[1])
    node, kept = _drop_specks(parent, area, min_area)
    return Tree(
        parent=np.where(parent[kept] == NONE, NONE, node[parent[kept]]),
        area=area[kept],
        box=box[kept],
        dark=dark[start[first_run[kept]]],
        runs=Runs(start, node[patch], values.shape),
    )


def _runs(dark: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the first pixel of each run and the first run of each row, both with a closing entry."""
    begins = np.empty(dark.size + 1, bool)
    np.not_equal(dark[1:], dark[:-1], out=begins[1:-1])
    begins[::width] = True
    start = np.flatnonzero(begins).astype(np.int32)
    return start, start.searchsorted(np.arange(0, dark.size + 1, width, dtype=np.int32))


@compiled
def _patches(
    values: np.ndarray, threshold: float, dark: np.ndarray, start: np.ndarray, row_start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the patch of each run, numbered in reading order, and the first run of each patch."""
    height, width = values.shape
    link = np.empty(start.size - 1, np.int32)
    for run in range(link.size):
        link[run] = run
    for y in range(1, height):
        above, below = row_start[y - 1], row_start[y]
        while below < row_start[y + 1]:
            same = dark[start[above]] == dark[start[below]]
            if same:
                _join(link, above, below)
            x, end_below = start[above + 1] - (y - 1) * width, start[below + 1] - y * width
            if x == end_below < width and not same:  # Two diagonals cross; the centre's shade wins.
                centre = (values[y - 1, x - 1] + values[y, x] + values[y - 1, x] + values[y, x - 1]) / 4
                if (centre < threshold) == dark[start[above]]:
                    _join(link, above, below + 1)
                else:
                    _join(link, above + 1, below)
            above += x <= end_below
            below += end_below <= x

    patch, first_run = np.empty(link.size, np.int32), np.empty(link.size, np.int32)
    count = 0
    for run in range(link.size):
        if link[run] == run:
            patch[run], first_run[count] = count, run
            count += 1
        else:
            patch[run] = patch[link[run]]
    return patch, first_run[:count]


@compiled
def _join(link: np.ndarray, a: int, b: int) -> None:
    """Join two runs by Rem's union-find. Links always point to earlier runs."""
    while link[a] != link[b]:
        if link[a] < link[b]:
            a, b = b, a
        following, link[a] = link[a], link[b]
        if following == a:
            return
        a = following


@compiled
def _nest(
    start: np.ndarray, row_start: np.ndarray, patch: np.ndarray, first_run: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the parent, area and box of each patch. Its parent lies just left of its first run."""
    height, count = row_start.size - 1, first_run.size
    parent, area = np.empty(count, np.int32), np.zeros(count, np.int32)
    box = np.empty((count, 4), np.int32)
    for y in range(height):
        for run in range(row_start[y], row_start[y + 1]):
            p, left, right = patch[run], start[run] - y * width, start[run + 1] - y * width
            if run == first_run[p]:
                parent[p], box[p, 0], box[p, 1], box[p, 3] = patch[run - 1], y, left, right
            box[p, 1], box[p, 2], box[p, 3] = min(box[p, 1], left), y + 1, max(box[p, 3], right)
            area[p] += right - left
    for p in range(count - 1, -1, -1):
        if box[p, 0] == 0 or box[p, 1] == 0 or box[p, 2] == height or box[p, 3] == width:
            parent[p] = NONE
        else:
            area[parent[p]] += area[p]
    return parent, area, box


@compiled
def _drop_specks(parent: np.ndarray, area: np.ndarray, min_area: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the node that each patch becomes or joins, and the patches that are kept."""
    node, kept = np.empty(parent.size, np.int32), np.empty(parent.size, np.int32)
    count = 0
    for p in range(parent.size):
        if area[p] >= min_area or parent[p] == NONE:
            node[p], kept[count] = count, p
            count += 1
        else:
            node[p] = node[parent[p]]
    return node, kept[:count]
