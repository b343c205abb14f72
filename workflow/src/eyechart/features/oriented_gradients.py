"""`hog`: one histogram of oriented gradients for the whole image (after Dalal and Triggs, 2005).

It has 9 bins of 20 degrees, as in Gadermayr and Uhl. Central differences vote by their magnitude.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyechart.core.jit import compiled
from eyechart.features.batches import Pixels, Values, as_shares, checked_images, each_image, whole
from eyechart.features.histograms import BoxHistograms, interiors

BINS = 9
# These are the bin edges below 90 degrees. Those above are their mirror images.
EDGE_SLOPES = tuple(np.tan(np.radians([20, 40, 60, 80])).astype(np.float32))
# Magnitudes are summed in fixed point, so that the order of the sum cannot matter.
MAGNITUDE_UNIT = np.float32(2**22)


def hog(images: ArrayLike) -> Values:
    """Compute one histogram of oriented gradients for each image.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n, 9). The values are the shares of the gradient magnitude in nine unsigned orientations.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import features
    >>> images = np.random.default_rng(0).integers(0, 256, (2, 32, 32), np.uint8)
    >>> features.hog(images).shape
    (2, 9)
    """
    return hog_of_boxes(images, whole(images))[:, 0]


def hog_of_boxes(images: ArrayLike, boxes: ArrayLike) -> Values:
    """Compute `hog` for every box of every image, as (n, boxes, 9)."""
    images = checked_images(images)
    inner = interiors(boxes, images, margin=1)
    count = BoxHistograms(inner, BINS)
    return as_shares(each_image(lambda image: count(*_gradients(image)), images, len(inner), BINS))


@compiled
def _gradients(image: Pixels) -> tuple[Pixels, NDArray[np.int32]]:
    """Return the orientation bin and the magnitude of the central differences at each interior pixel."""
    height, width = max(image.shape[0] - 2, 0), max(image.shape[1] - 2, 0)
    bins = np.empty((height, width), np.uint8)
    magnitudes = np.empty((height, width), np.int32)
    for y in range(height):
        above, row, below = image[y], image[y + 1], image[y + 2]
        for x in range(width):
            dx = np.float32(row[x + 2]) - np.float32(row[x])
            dy = np.float32(below[x + 1]) - np.float32(above[x + 1])
            edges_passed = 0
            for slope in EDGE_SLOPES:
                edges_passed += abs(dy) > slope * abs(dx)
            bins[y, x] = BINS - 1 - edges_passed if dx * dy < 0 else edges_passed
            magnitudes[y, x] = np.int32(np.sqrt(dx * dx + dy * dy) * MAGNITUDE_UNIT)
    return bins, magnitudes
