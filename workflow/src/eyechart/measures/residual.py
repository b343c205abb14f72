"""The noise measure: what a small Gaussian filter removes.

The paper's sum grows with the image, so this takes the mean.
"""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image

# These are the weights of a side neighbour and of a corner in the 3 x 3 Gaussian with sigma 1.
SIDE, CORNER = np.exp([-0.5, -1]) / (1 + 2 * np.exp(-0.5)) ** 2


def noise(images: ArrayLike) -> Values:
    """Measure the mean absolute difference between each image and its 3 x 3 Gaussian blur.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n,), in grey levels. It is 0 if a side is shorter than three pixels.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import measures
    >>> flat, speck = np.zeros((3, 3)), np.pad([[100]], 1)
    >>> measures.noise(np.array([flat, speck], np.uint8)).round(1)
    array([ 0. , 79.6])
    """
    return each_image(_mean_residual, checked_images(images))


def _mean_residual(image: Pixels) -> float:
    if min(image.shape) < 3:
        return 0.0
    # Differences from the centre are taken in integers, where brightness cancels exactly.
    grey = image.astype(np.int16)
    centre = 4 * grey[1:-1, 1:-1]
    beside = grey[:, :-2] + grey[:, 2:]
    sides = beside[1:-1] + grey[:-2, 1:-1] + grey[2:, 1:-1] - centre
    corners = beside[:-2] + beside[2:] - centre
    return float(np.abs(np.float32(SIDE) * sides + np.float32(CORNER) * corners).mean())
