"""`lbp`: uniform local binary patterns (Ojala, Pietikäinen and Harwood, 1996)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyechart.core.jit import compiled
from eyechart.features.batches import (
    Pixels,
    Values,
    as_shares,
    checked_boxes,
    checked_images,
    each_image,
    whole,
)
from eyechart.features.histograms import BoxHistograms, interiors

# Patterns with at most two changes between 0 and 1 around the circle get a bin each; the rest share the last.
UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2]
BINS = len(UNIFORM) + 1
BIN_OF_PATTERN = np.full(256, BINS - 1)
BIN_OF_PATTERN[UNIFORM] = range(BINS - 1)


def lbp(images: ArrayLike) -> Values:
    """Shares of the 58 uniform 3 x 3 patterns and of all others: uint8 (n, h, w) -> (n, 59)."""
    return lbp_of_boxes(images, whole(images))[:, 0]


def lbp_of_boxes(images: ArrayLike, boxes: ArrayLike) -> Values:
    """`lbp` of every box of every image: (n, boxes, 59)."""
    images = checked_images(images)
    inner = interiors(checked_boxes(boxes, images), margin=1)
    count = BoxHistograms(inner, bins=256)
    return as_shares(each_image(lambda image: _binned(count(_patterns(image))), images, len(inner), BINS))


@compiled
def _patterns(image: Pixels) -> Pixels:
    """One bit per neighbour that is at least the centre, clockwise from the top left."""
    height, width = max(image.shape[0] - 2, 0), max(image.shape[1] - 2, 0)
    patterns = np.empty((height, width), np.uint8)
    for y in range(height):
        above, row, below = image[y], image[y + 1], image[y + 2]
        for x in range(width):
            centre = row[x + 1]
            patterns[y, x] = (
                (above[x] >= centre)
                | (above[x + 1] >= centre) << 1
                | (above[x + 2] >= centre) << 2
                | (row[x + 2] >= centre) << 3
                | (below[x + 2] >= centre) << 4
                | (below[x + 1] >= centre) << 5
                | (below[x] >= centre) << 6
                | (row[x] >= centre) << 7
            )
    return patterns


@compiled
def _binned(counts: NDArray[np.int64]) -> NDArray[np.int64]:
    bins = np.zeros((len(counts), BINS), np.int64)
    for box in range(len(counts)):
        for pattern in range(256):
            bins[box, BIN_OF_PATTERN[pattern]] += counts[box, pattern]
    return bins
