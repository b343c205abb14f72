"""Measure how blurred, noisy and coarse images are, without a reference image.

These are the measures of Gadermayr and Uhl, "Degradation adaptive texture classification" (2014), section
2.1. None of them changes when a constant is added to an image.
"""

import numpy as np

from eyechart.core.pixels import with_channels
from eyechart.measures.dominant_scale import scale
from eyechart.measures.edge_width import blur
from eyechart.measures.residual import noise

__all__ = ["blur", "measure", "noise", "scale"]


def measure(images: np.ndarray) -> np.ndarray:
    """Compute all three measures of grey or RGB images.

    Parameters
    ----------
    images : uint8 (n, height, width, 3) or grey (n, height, width), of any size down to one pixel.

    Returns
    -------
    float32 (n, 3). The columns are `blur`, `noise` and `scale`.

    Raises
    ------
    TypeError : if the images are not uint8.
    ValueError : if they have another shape, or no pixels.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart import measures
    >>> measures.measure(np.zeros((1, 8, 8, 3), np.uint8))
    array([[1., 0., 0.]], dtype=float32)
    """
    grey = with_channels(images, colour=False)
    return np.column_stack([blur(grey), noise(grey), scale(grey)]).astype(np.float32)
