"""The linear filter that best maps the pictures of one level to their clean twins."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from eyechart.repair.graph_builder import GraphBuilder, Tensor, type_code
from eyechart.repair.input_space import InputSpace, rings

MOST_PIXELS = 96 * 224**2  # A sharpener has so few parameters that more pixels would not improve its fit.
MOST_GAIN = 1000


class Sharpener(NamedTuple):
    gains: np.ndarray  # (channels, height, width), in half precision. They are equal along each ring.
    offsets: np.ndarray  # (channels, 1, 1)

    @classmethod
    def fit(cls, space: InputSpace, degraded: np.ndarray, clean: np.ndarray) -> "Sharpener":
        """Fit gains that only restore what was lost. The denoiser smooths, since it can spare the edges."""
        count, ring = max(MOST_PIXELS // int(np.prod(space.size)), 16), rings(space.size, min(space.size))
        source, target = (space.planes(each[:count]) for each in (degraded, clean))
        before, after = (each.mean(axis=(0, 2, 3), dtype=float)[:, None, None] for each in (source, target))
        source, target = (
            fft.dctn(planes - mean.astype(np.float32), axes=(1, 2, 3), norm="ortho")
            for planes, mean in ((source, before), (target, after))
        )
        cross, power = _ring_sums(source, target, ring), _ring_sums(source, source, ring)
        overall = cross[0, :3].sum() / (power[0, :3].sum() + 1e-6)
        gains = np.maximum(cross / (power + 1e-6), overall).clip(-MOST_GAIN, MOST_GAIN).astype(np.float16)
        level = fft.idct(gains[:, :1, None] * fft.dct(before, axis=0, norm="ortho"), axis=0, norm="ortho")
        return cls(gains[:, ring], after - level)


def _ring_sums(first: np.ndarray, second: np.ndarray, ring: np.ndarray) -> np.ndarray:
    """Sum the product of two batches of spectra within each ring: (channels, rings)."""
    products = np.einsum("nchw,nchw->chw", first, second)
    return np.array([np.bincount(ring.ravel(), plane.ravel()) for plane in products])


def sharpened(
    builder: GraphBuilder, space: InputSpace, spectrum: Tensor, gains: Tensor, offsets: Tensor
) -> Tensor:
    restored = builder("Mul", spectrum, builder("Cast", gains, to=type_code(np.float32)))
    return builder("Add", space.spectrum(builder, restored, inverse=True), offsets)
