"""What stands in front of the network: for each route a sharpener, and then a denoiser."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from eyechart.backends.graph_builder import GraphBuilder, Tensor
from eyechart.repair.damage import as_bright
from eyechart.repair.denoiser import STRIDE, Denoiser, fit_denoiser, patches
from eyechart.repair.exposure import Exposure
from eyechart.repair.input_space import InputSpace
from eyechart.repair.sharpener import fit_sharpener, sharpened
from eyechart.repair.training_pairs import Pairs

PATCHES = 600_000  # The denoiser learns from this many, shared among the routes.


class Filters(NamedTuple):
    space: InputSpace
    exposure: Exposure
    sharpeners: Sequence[np.ndarray]
    denoiser: Denoiser

    @classmethod
    def fit(
        cls, space: InputSpace, exposure: Exposure, groups: Iterable[Pairs], count: int, seed: int
    ) -> "Filters":
        """Fit a filter for each of `count` groups of pairs."""
        sharpeners, inputs, targets, indices = [], [], [], []
        for index, pairs in enumerate(groups):
            exposed = exposure.of(space, pairs.degraded)
            clean = as_bright(space.planes(pairs.clean), exposed)
            sharpeners.append(gains := fit_sharpener(exposed, clean))
            each = min(PATCHES // count // len(pairs), math.prod(space.size) // STRIDE) + 1
            inputs.append(patches(_sharpened(space, exposed, gains), each, seed))
            targets.append(patches(clean, each, seed))
            indices.append(np.full(len(inputs[-1]), index))
        noisy, clean, routes = map(np.concatenate, (inputs, targets, indices))
        return cls(space, exposure, sharpeners, fit_denoiser(noisy, clean, routes, seed))

    def filtered(self, builder: GraphBuilder, spectrum: Tensor, index: Tensor) -> Tensor:
        """Add the nodes that apply the filter at `index`, and return the picture as the network takes it."""
        planes = sharpened(builder, self.space, spectrum, self.sharpeners, index)
        return self.space.to_input(builder, self.denoiser.denoised(builder, self.space, planes, index))

    def batch(self, pictures: np.ndarray, index: int) -> np.ndarray:
        """Restore the exposure of RGB pictures and filter them, for the network."""

        def step(builder: GraphBuilder, planes: Tensor) -> Tensor:
            spectrum = self.space.spectrum(builder, self.exposure.restored(builder, self.space, planes))
            return self.filtered(builder, spectrum, builder("Identity", index))

        return self.space.apply(step, self.space.each(pictures))


def _sharpened(space: InputSpace, planes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    def step(builder: GraphBuilder, picture: Tensor) -> Tensor:
        return sharpened(builder, space, space.spectrum(builder, picture), [gains], builder("Identity", 0))

    return space.apply(step, planes)
