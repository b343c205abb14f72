"""Topology: how the dark and light patches of a picture nest, and how much that looks like a marker.

Icons and lettering often read as some code by accident. A drawn marker differs in degree: it gives the
same code at most thresholds, it fills the picture, its blobs are no specks, and little is left over.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from eyechart.artcodes.rules import CLASSIC, Census, Code, census, codes
from eyechart.artcodes.sweep import Split, denoised, global_splits, local_splits
from eyechart.artcodes.tree import NONE, Tree

THRESHOLDS = 9
OFFSETS = (0.06, 0.16, 0.32)
MANY_REGIONS = 6  # More than this is no more like a marker.


class _Reading(NamedTuple):
    """The largest valid root of one tree."""

    code: Code
    traits: list[float]


def topology(images: np.ndarray) -> np.ndarray:
    """Statistics of region adjacency trees over many thresholds: uint8 (n, h, w) -> float (n, 27).

    Seven values of `_sweep` for the global thresholds, seven for the local ones, then two on the code
    that most trees agree on and its eleven `_traits`. The last thirteen are 0 if no tree gives a code.
    """
    return np.array([_describe(image) for image in images], float).reshape(len(images), 27)


def _describe(image: np.ndarray) -> list[float]:
    picture = denoised(image)
    global_nesting, global_readings = _sweep(global_splits(picture, THRESHOLDS))
    local_nesting, local_readings = _sweep(local_splits(picture, max(max(image.shape) // 64, 4), OFFSETS))
    return [*global_nesting, *local_nesting, *_consensus(global_readings + local_readings)]


def _sweep(splits: Iterable[Split]) -> tuple[list[float], list[_Reading]]:
    """The mean `_nesting` of the trees, its best root, and the share with a code; and their readings."""
    rows, readings = [], []
    for tree, ink in splits:
        counts = census(tree, ink)
        rows.append(_nesting(tree, counts))
        if found := codes(tree, counts):
            root = max(found, key=lambda node: tree.area[node])
            readings.append(_Reading(found[root], _traits(tree, counts, root, found)))
    return [*np.mean(rows, axis=0), max(row[0] for row in rows), len(readings) / len(rows)], readings


def _nesting(tree: Tree, counts: Census) -> list[float]:
    """Parts of markers, which remain when blur or a crop has destroyed the code."""
    enclosed = tree.parent != NONE
    sound = counts.nested == 0
    return [
        min(counts.regions[sound].max(initial=0), MANY_REGIONS),  # The best root without a nested blob.
        min((counts.regions - counts.nested).max(), MANY_REGIONS),  # The best root, nested blobs or not.
        np.log1p(np.count_nonzero(enclosed & (counts.holes > 1) & (counts.regions == 0))),  # Full regions.
        np.log1p(np.count_nonzero(enclosed & ~sound)),  # Nesting too deep for a marker.
        np.log1p(np.count_nonzero(enclosed)),
    ]


def _traits(tree: Tree, counts: Census, root: int, found: dict[int, Code]) -> list[float]:
    """Eleven signs that a valid root was drawn on purpose."""
    code, area = found[root], tree.area[root]
    holes = tree.children(root)
    regions = holes[counts.holes[holes] > 0]
    blobs = np.concatenate([tree.children(region) for region in regions])
    copies = list(found.values()).count(code)
    return [
        min(len(code), MANY_REGIONS),
        np.log(sum(code) / len(code)),
        sum(count > 1 for count in code) / len(code),
        CLASSIC.allows(code),
        np.log(copies),
        tree.parent[root] != NONE,  # Otherwise the root may be the page, and its regions letters.
        len(regions) / len(holes),
        min(copies * (1 + len(holes) + len(blobs)) / len(tree), 1),  # Share of the picture's patches.
        np.sqrt(area / tree.pixels),
        tree.area[regions].sum() / area,
        np.sqrt(tree.area[blobs].min() / area),
    ]


def _consensus(readings: list[_Reading]) -> list[float]:
    """The commonest code's share of all trees and of those with a code, then its mean traits."""
    if not readings:
        return [0.0] * 13
    code, votes = Counter(reading.code for reading in readings).most_common(1)[0]
    traits = np.mean([reading.traits for reading in readings if reading.code == code], axis=0)
    return [votes / (THRESHOLDS + 2 * len(OFFSETS)), votes / len(readings), *traits]
