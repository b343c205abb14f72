"""`ecm`: the edge co-occurrence matrix (Rautkorpi and Iivarinen, 2004), as Gadermayr and Uhl set it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyechart.core.jit import compiled
from eyechart.features.batches import Boxes, Pixels, Values, as_shares, checked_images, each_image, whole
from eyechart.features.histograms import interiors

DIRECTIONS = 8
PAIRS = DIRECTIONS**2
THRESHOLD = 0.25  # An edge has at least this share of the strongest response in its box.


def ecm(images: ArrayLike) -> Values:
    """Compute the edge co-occurrence matrix of each image.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 64). The values are the shares of the 8 x 8 pairs of edge directions at offset (1, 1).

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.ecm(images).shape
    (2, 64)
    """
    return ecm_of_boxes(images, whole(images))[:, 0]


def ecm_of_boxes(images: ArrayLike, boxes: ArrayLike) -> Values:
    """Compute `ecm` for every box of every image, as (n, boxes, 64). Each box has its own threshold."""
    images = checked_images(images)
    inner = interiors(boxes, images, margin=1)
    return as_shares(each_image(lambda image: _count_pairs(*_edges(image), inner), images, len(inner), PAIRS))


@compiled
def _edges(image: Pixels) -> tuple[Pixels, NDArray[np.int16]]:
    """The strongest Sobel compass kernel at each interior pixel, and its response.

    Directions run clockwise from east and point to the brighter side. The first one wins a tie.
    """
    height, width = max(image.shape[0] - 2, 0), max(image.shape[1] - 2, 0)
    directions = np.empty((height, width), np.uint8)
    strengths = np.empty((height, width), np.int16)
    for y in range(height):
        above, row, below = image[y], image[y + 1], image[y + 2]
        for x in range(width):
            # Subtract from each neighbour the opposite one. A kernel weighs three of these by 1, 2, 1.
            e = np.int16(row[x + 2]) - np.int16(row[x])
            se = np.int16(below[x + 2]) - np.int16(above[x])
            s = np.int16(below[x + 1]) - np.int16(above[x + 1])
            sw = np.int16(below[x]) - np.int16(above[x + 2])
            responses = (2 * e + se - sw, 2 * se + e + s, 2 * s + se + sw, 2 * sw + s - e)
            # The low three bits carry the direction through the maximum; kernels 4 to 7 negate 0 to 3.
            best = np.int16(0)
            for k in range(4):
                best = max(best, np.int16(8 * responses[k] + 7 - k), np.int16(-8 * responses[k] + 3 - k))
            directions[y, x] = 7 - (best & 7)
            strengths[y, x] = best >> 3
    return directions, strengths


@compiled
def _count_pairs(directions: Pixels, strengths: NDArray[np.int16], boxes: Boxes) -> NDArray[np.int64]:
    counts = np.zeros((len(boxes), PAIRS), np.int64)
    for box in range(len(boxes)):
        top, left, bottom, right = boxes[box, 0], boxes[box, 1], boxes[box, 2], boxes[box, 3]
        strongest = np.int16(1)  # It starts above 0, so that a flat box has no edges.
        for y in range(top, bottom):
            row = strengths[y, left:right]
            for x in range(len(row)):
                strongest = max(strongest, row[x])
        least = int(np.ceil(THRESHOLD * strongest))
        for y in range(top, bottom - 1):
            first, second = directions[y, left:right], directions[y + 1, left + 1 : right]
            first_strength, second_strength = strengths[y, left:right], strengths[y + 1, left + 1 : right]
            for x in range(len(second)):
                both_edges = min(first_strength[x], second_strength[x]) >= least
                counts[box, np.uint8(DIRECTIONS * first[x] + second[x])] += both_edges
    return counts
