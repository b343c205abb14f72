"""How blurred, noisy and coarse an image is, without a reference: uint8 (n, height, width) in, (n,) out.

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
    """All three side by side, of grey or RGB images: float32 (n, 3)."""
    grey = with_channels(images, colour=False)
    return np.column_stack([blur(grey), noise(grey), scale(grey)]).astype(np.float32)
