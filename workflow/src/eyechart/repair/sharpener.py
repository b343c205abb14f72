"""The linear filter that best maps the pictures of one level to their clean twins."""

from typing import NamedTuple

import numpy as np
from scipy import fft

from eyechart.repair.graph_builder import GraphBuilder, Tensor, type_code
from eyechart.repair.input_space import InputSpace, rings

MOST_PIXELS = 96 * 224**2  # To fit on. So few numbers need no more.
MOST_GAIN = 1000


class Sharpener(NamedTuple):
    gains: np.ndarray  # (channels, height, width), in half precision. They are equal along each ring.
    offsets: np.ndarray  # (channels, 1, 1)

    @classmethod
    def fit(cls, space: InputSpace, degraded: np.ndarray, clean: np.ndarray) -> "Sharpener":
        """It only restores what was lost. Smoothing is left to the denoiser, which can spare the edges."""
        count, ring = max(MOST_PIXELS // int(np.prod(space.size)), 16), rings(space.size, min(space.size))
        given, wanted = (space.planes(each[:count]) for each in (degraded, clean))
        before, after = (each.mean(axis=(0, 2, 3), dtype=float)[:, None, None] for each in (given, wanted))
        given, wanted = (
            fft.dctn(planes - mean.astype(np.float32), axes=(1, 2, 3), norm="ortho")
            for planes, mean in ((given, before), (wanted, after))
        )
        shared, own = (
            np.array(
                [
                    np.bincount(ring.ravel(), plane.ravel())
                    for plane in np.einsum("nchw,nchw->chw", given, other)
                ]
            )
            for other in (wanted, given)
        )
        overall = shared[0, :3].sum() / (own[0, :3].sum() + 1e-6)
        gains = np.maximum(shared / (own + 1e-6), overall).clip(-MOST_GAIN, MOST_GAIN).astype(np.float16)
        level = fft.idct(gains[:, :1, None] * fft.dct(before, axis=0, norm="ortho"), axis=0, norm="ortho")
        return cls(gains[:, ring], after - level)


def sharpened(
    builder: GraphBuilder, space: InputSpace, spectrum: Tensor, gains: Tensor, offsets: Tensor
) -> Tensor:
    restored = builder("Mul", spectrum, builder("Cast", gains, to=type_code(np.float32)))
    return builder("Add", space.spectrum(builder, restored, inverse=True), offsets)
