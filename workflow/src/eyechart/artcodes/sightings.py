"""List every code that some scale and threshold reads in a picture, whether it is right or wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from eyechart.artcodes.rules import Code, Rules, census, codes
from eyechart.artcodes.sweep import Split, denoised, global_splits, levelled_splits, local_splits
from eyechart.artcodes.tree import Tree

SCALES = 5
LARGEST_SIDE = 3000  # Pixels. Larger photographs are shrunk first.
GLOBAL_STEPS = 11
LEVELLED_STEPS = 8
OFFSETS = (0.05, 0.12, 0.22, 0.35)
WINDOW = 1 / 40  # The radius of the local mean, as a share of the longer side.


@dataclass(frozen=True, eq=False)
class Sighting:
    code: Code
    tree: Tree
    root: int
    regions: np.ndarray  # The nodes that hold blobs.
    box: tuple[float, ...]  # Top, left, bottom and right of the regions, as shares of the picture.

    @property
    def blob_share(self) -> float:
        """The share of the regions' area that their blobs cover."""
        area = self.tree.area
        return float(area[np.isin(self.tree.parent, self.regions)].sum() / area[self.regions].sum())

    def agrees_with(self, other: "Sighting") -> bool:
        """Whether both read the same code in about the same place."""
        return self.code == other.code and _overlap(self.box, other.box) > 0.6


def sightings(grey: np.ndarray, rules: Rules) -> Iterator[Sighting]:
    """The valid roots of all splits of a uint8 (height, width) picture, finest scale first."""
    for tree, ink in _splits(grey):
        counts = census(tree, ink)
        for root, code in codes(tree, counts, rules).items():
            holes = tree.children(root)
            regions = holes[counts.holes[holes] > 0]
            boxes = tree.box[regions] / np.tile(tree.runs.shape, 2)
            box = (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
            yield Sighting(code, tree, root, regions, box)


def _splits(grey: np.ndarray) -> Iterator[Split]:
    longest = max(grey.shape)
    # Small pictures are enlarged, so that a blob of two pixels is no speck.
    finest = min(max(longest, min(2 * longest, 1024)), LARGEST_SIDE)
    for side in np.geomspace(finest, min(finest / 2.5, 400), SCALES):
        height, width = (max(round(length * side / longest), 1) for length in grey.shape)
        method = cv2.INTER_AREA if side < longest else cv2.INTER_CUBIC
        picture = denoised(cv2.resize(grey, (width, height), interpolation=method))
        yield from global_splits(picture, GLOBAL_STEPS)
        yield from levelled_splits(picture, LEVELLED_STEPS)
        yield from local_splits(picture, max(round(WINDOW * side), 4), OFFSETS)


def _overlap(first: tuple[float, ...], second: tuple[float, ...]) -> float:
    """Return the intersection over union of two boxes."""
    shared = _area(*map(max, first[:2], second[:2]), *map(min, first[2:], second[2:]))
    return shared / (_area(*first) + _area(*second) - shared)


def _area(top: float, left: float, bottom: float, right: float) -> float:
    return max(bottom - top, 0) * max(right - left, 0)
