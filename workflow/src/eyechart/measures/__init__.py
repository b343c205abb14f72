"""How blurred, noisy and coarse an image is, without a reference: uint8 (n, height, width) in, (n,) out.

These are the measures of Gadermayr and Uhl, "Degradation adaptive texture classification" (2014), section
2.1. None of them changes when a constant is added to an image.
"""

from eyechart.measures.dominant_scale import scale
from eyechart.measures.edge_width import blur
from eyechart.measures.residual import noise

__all__ = ["blur", "noise", "scale"]
