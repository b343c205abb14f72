"""The blur measure: how wide edges are for their height (after Marziliano et al., 2002)."""

import numpy as np
from numpy.typing import ArrayLike

from eyechart.features.batches import Pixels, Values, checked_images, each_image


def blur(images: ArrayLike) -> Values:
    """Total length over total height of the rising and falling runs along rows: uint8 (n, h, w) -> (n,).

    The unit is pixels per grey level. It grows with blur up to 1, which is also the value without any edge.
    """
    return each_image(_length_over_height, checked_images(images))


def _length_over_height(image: Pixels) -> float:
    # Every step between unequal neighbours lies in exactly one run, so the runs need not be found.
    steps = np.abs(np.diff(image.astype(np.int16), axis=1))
    height = int(steps.sum())
    return int(np.count_nonzero(steps)) / height if height else 1.0
