"""The linear filter that best maps the pictures of one route to their clean twins."""

from collections.abc import Sequence

import numpy as np
from scipy import fft

from eyechart.backends.graph_builder import GraphBuilder, Tensor, type_code
from eyechart.repair.input_space import InputSpace, ring_squares, rings

RINGS = 96  # The number of rings along each axis of the spectrum, unless a picture has fewer pixels.
MOST_GAIN = 1000


def fit_sharpener(degraded: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Fit a gain for each channel and ring, on planes (n, channels, height, width).

    The gains only restore what was lost. The denoiser smooths, since it can spare the edges.
    """
    source, target = (fft.dctn(planes, axes=(1, 2, 3), norm="ortho") for planes in (degraded, clean))
    ring = rings(clean.shape[2:], min(RINGS, *clean.shape[2:])).ravel()

    def ring_sums(other: np.ndarray) -> np.ndarray:
        products = np.einsum("nchw,nchw->chw", source, other)
        products[:, 0, 0] = 0  # The mean would outweigh the rest of its ring.
        return np.array([np.bincount(ring, plane.ravel(), ring.max() + 2) for plane in products])

    gains = (ring_sums(target) / (ring_sums(source) + 1e-6)).clip(1, MOST_GAIN)
    gains[:, 0] = 1
    return gains


def sharpened(
    builder: GraphBuilder, space: InputSpace, spectrum: Tensor, gains: Sequence[np.ndarray], index: Tensor
) -> Tensor:
    """Add the nodes that apply the gains at `index`. They are spread over the spectrum on loading."""
    radii = builder("Sqrt", builder("Add", *ring_squares(space.size, min(RINGS, *space.size))))
    ring = builder("Cast", builder("Round", radii), to=type_code(np.int32))
    spread = builder("Gather", builder.halved(np.stack(gains)), ring, axis=2)
    return space.spectrum(builder, builder("Mul", spectrum, builder("Gather", spread, index)), inverse=True)
