"""The blur measure: how wide edges are for their height (after Marziliano et al., 2002).

Equal neighbours belong to no edge.
"""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image


def blur(images: ArrayLike) -> Values:
    """Divide the total length of the rising and falling runs along the rows by their total height.

    Parameters
    ----------
    images : uint8 (n, height, width), of any size down to one pixel.

    Returns
    -------
    float (n,), in pixels per grey level. It grows with blur up to 1, which is also the value without edges.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import measures
    >>> sharp, soft = [[0, 0, 100, 100, 100]], [[0, 25, 50, 75, 100]]
    >>> measures.blur(np.array([sharp, soft], np.uint8))
    array([0.01, 0.04])
    """
    return each_image(_length_over_height, checked_images(images))


def _length_over_height(image: Pixels) -> float:
    # Every step between unequal neighbours lies in exactly one run, so the runs need not be found.
    steps = np.abs(np.diff(image.astype(np.int16), axis=1))
    height = int(steps.sum())
    return int(np.count_nonzero(steps)) / height if height else 1.0
