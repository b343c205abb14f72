"""`lbp`: uniform local binary patterns (Ojala, Pietikäinen and Harwood, 1996).

Gadermayr and Uhl take 8 neighbours at radius 1. Here these are the 3 x 3 pixels, without interpolation.
"""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.core.jit import compiled
from eyechart.features.batches import Counts, Pixels, Values, as_shares, checked_images, each_image, whole
from eyechart.features.histograms import BoxHistograms, interiors

# Patterns with at most two changes between 0 and 1 around the circle get a bin each; the rest share the last.
UNIFORM = [code for code in range(256) if (code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2]
BINS = len(UNIFORM) + 1
BIN_OF_PATTERN = np.full(256, BINS - 1)
BIN_OF_PATTERN[UNIFORM] = range(BINS - 1)


def lbp(images: ArrayLike) -> Values:
    """Count the uniform local binary patterns of each image.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 59). The values are the shares of the 58 uniform 3 x 3 patterns, and of all others together.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.lbp(images).shape
    (2, 59)
    """
    return lbp_of_boxes(images, whole(images))[:, 0]


def lbp_of_boxes(images: ArrayLike, boxes: ArrayLike) -> Values:
    """Compute `lbp` for every box of every image, as (n, boxes, 59)."""
    images = checked_images(images)
    inner = interiors(boxes, images, margin=1)
    count = BoxHistograms(inner, bins=256)
    return as_shares(each_image(lambda image: _binned(count(_patterns(image))), images, len(inner), BINS))


@compiled
def _patterns(image: Pixels) -> Pixels:
    """Set a bit for each neighbour that is at least as bright as the centre, clockwise from top left."""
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
def _binned(counts: Counts) -> Counts:
    bins = np.zeros((len(counts), BINS), np.int64)
    for box in range(len(counts)):
        for pattern in range(256):
            bins[box, BIN_OF_PATTERN[pattern]] += counts[box, pattern]
    return bins
