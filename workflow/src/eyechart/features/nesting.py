"""Topology: how the dark and light patches of a picture nest, and how much that looks like a marker.

Icons and lettering often read as some code by accident. A drawn marker differs in degree: it gives the
same code at most thresholds, it fills the picture, its blobs are no specks, and little is left over.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from eyechart.artcodes.rules import CLASSIC, Census, Code, census, codes
from eyechart.artcodes.sweep import Split, denoised, global_splits, local_splits
from eyechart.artcodes.tree import NONE, Tree
from eyechart.features.batches import checked_images, each_image

THRESHOLDS = 9
OFFSETS = (0.06, 0.16, 0.32)
TREES = THRESHOLDS + 2 * len(OFFSETS)
MANY_REGIONS = 6  # Further regions make a picture no more like a marker.
MANY_BLOBS = 12
NESTING_VALUES, CODE_VALUES = 7, 17


class _Reading(NamedTuple):
    """One code in one tree."""

    code: Code
    tree: Tree
    counts: Census
    roots: list[int]  # One for each copy.


def topology(images: np.ndarray) -> np.ndarray:
    """Describe the region adjacency trees of each image over many thresholds.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 31). Seven values describe the nesting at global thresholds, and seven at local ones. The
    other seventeen describe the best code, and are 0 if no tree gives a code.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.topology(images).shape
    (2, 31)
    """
    return each_image(_describe, checked_images(images), 2 * NESTING_VALUES + CODE_VALUES)


def _describe(image: np.ndarray) -> list[float]:
    picture = denoised(image)
    global_nesting, global_readings = _sweep(global_splits(picture, THRESHOLDS))
    local_nesting, local_readings = _sweep(local_splits(picture, max(max(image.shape) // 64, 4), OFFSETS))
    return [*global_nesting, *local_nesting, *_best_code(global_readings + local_readings)]


def _sweep(splits: Iterable[Split]) -> tuple[list[float], list[_Reading]]:
    """Summarise the trees in seven values, and return their readings too.

    The values are the mean `_nesting`, the share of trees with a code, and the regions of the best root.
    """
    rows, readings = [], []
    for tree, ink in splits:
        counts = census(tree, ink)
        copies = defaultdict(list)
        for root, code in codes(tree, counts).items():
            copies[code].append(root)
        readings += [_Reading(code, tree, counts, roots) for code, roots in copies.items()]
        rows.append([*_nesting(tree, counts), bool(copies)])
    return [*np.mean(rows, axis=0), max(row[0] for row in rows)], readings


def _nesting(tree: Tree, counts: Census) -> list[float]:
    """Count the parts of markers, which remain when blur or a crop has destroyed the code."""
    enclosed = tree.parent != NONE
    sound = counts.nested == 0
    return [
        min(counts.regions[sound].max(initial=0), MANY_REGIONS),  # The best root without a nested blob.
        min((counts.regions - counts.nested).max(), MANY_REGIONS),  # The best root, nested blobs or not.
        np.log1p(np.count_nonzero(enclosed & (counts.holes > 1) & (counts.regions == 0))),  # Full regions.
        np.log1p(np.count_nonzero(enclosed & ~sound)),  # Nesting too deep for a marker.
        np.log1p(np.count_nonzero(enclosed)),
    ]


def _best_code(readings: list[_Reading]) -> list[float]:
    """Describe the code with the most `_evidence` by three values and its mean `_traits`."""
    if not readings:
        return [0.0] * CODE_VALUES
    by_code = defaultdict(list)
    for reading in readings:
        by_code[reading.code].append(reading)
    best = max(by_code.values(), key=lambda group: (sum(map(_evidence, group)), group[0].code))
    traits = np.mean([_traits(reading) for reading in best], axis=0)
    return [sum(map(_evidence, best)) / TREES, len(best) / TREES, len(best) / len(readings), *traits]


def _evidence(reading: _Reading) -> float:
    """Rate from 0 to 1 how deliberate a reading looks.

    Accidents tend to have few blobs, and regions that lie far apart or among empty ones.
    """
    return min(sum(reading.code) / MANY_BLOBS, 1) * _packing(reading.tree, _largest(reading)[1])


def _largest(reading: _Reading) -> tuple[int, np.ndarray]:
    """Return the root and the regions of the largest copy."""
    root = max(reading.roots, key=lambda node: reading.tree.area[node])
    holes = reading.tree.children(root)
    return root, holes[reading.counts.holes[holes] > 0]


def _packing(tree: Tree, regions: np.ndarray) -> float:
    """Return the share of their bounding box that the regions fill."""
    boxes = tree.box[regions]
    return float(tree.area[regions].sum() / np.prod(boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)))


def _traits(reading: _Reading) -> list[float]:
    """Return fourteen signs that a code was drawn on purpose."""
    code, tree, counts, roots = reading
    root, regions = _largest(reading)
    area, holes = tree.area[root], counts.holes[root]
    blobs = np.concatenate([tree.children(region) for region in regions])
    return [
        min(len(code), MANY_REGIONS),
        np.log(sum(code) / len(code)),
        sum(count > 1 for count in code) / len(code),
        len(set(code)),  # Ornaments repeat one shape.
        CLASSIC.allows(code),
        np.log(len(roots)),
        tree.parent[root] != NONE,  # Otherwise the root may be the page, and its regions letters.
        len(regions) / holes,
        min(len(roots) * (1 + holes + len(blobs)) / len(tree), 1),  # Share of the picture's patches.
        np.sqrt(area / tree.pixels),
        tree.area[regions].sum() / area,
        _packing(tree, regions),
        tree.area[blobs].sum() / tree.area[regions].sum(),  # An outline is a region that its blob fills.
        np.sqrt(tree.area[blobs].min() / area),
    ]
