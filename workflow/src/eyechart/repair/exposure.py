"""Restoring a picture's exposure, judged by how bright its brightest parts are."""

from typing import NamedTuple

import numpy as np

from eyechart.backends.graph_builder import GraphBuilder, Tensor, type_code
from eyechart.degrade.steps.light import LIGHT
from eyechart.repair.input_space import InputSpace

POWER = 8  # Brightness is the mean of this power of a picture's tiles, which follows the brightest.
TILES = 32
STEPS, STEPS_PER_OCTAVE = 96, 12  # The table of stops reaches from white down to a grey of 1.
NEIGHBOURS = 0.04  # The share of the pictures whose median gives one entry of the table.
LEAST_STOPS = 0.3
UNSURE = 0.1  # No exposure is changed at a brightness where this share of the pictures has lost less.
MOST_STOPS = 8


class Exposure(NamedTuple):
    stops: np.ndarray  # What pictures of each brightness have lost.

    @classmethod
    def fit(cls, space: InputSpace, degraded: np.ndarray, clean: np.ndarray) -> "Exposure":
        places = space.apply(lambda builder, planes: _darkness(builder, space, planes), space.each(degraded))
        lost = np.log2(_light(clean) / _light(degraded)).clip(0, MOST_STOPS)
        nearest = np.abs(np.arange(STEPS)[:, None] - places).argsort(axis=1, kind="stable")
        least, stops = np.quantile(
            lost[nearest[:, : max(int(NEIGHBOURS * len(lost)), 15)]], [UNSURE, 0.5], axis=1
        )
        return cls(np.where(least < LEAST_STOPS, 0, stops))

    def of(self, space: InputSpace, pictures: np.ndarray) -> np.ndarray:
        """Return the planes of RGB pictures, with their exposure restored."""
        return space.apply(
            lambda builder, planes: self.restored(builder, space, planes), space.each(pictures)
        )

    def restored(self, builder: GraphBuilder, space: InputSpace, planes: Tensor) -> Tensor:
        """Add the nodes that brighten a picture in linear light, taking it for sRGB."""
        if not self.stops.any():
            return planes
        stops = builder("Gather", self.stops, _index(builder, _darkness(builder, space, planes), STEPS - 1))

        def brighten(inner: GraphBuilder) -> list[Tensor]:
            light = inner("Min", inner("Mul", LIGHT, inner("Pow", 2.0, stops)), 1.0)
            curve = inner("Sub", inner("Mul", inner("Pow", light, 1 / 2.4), 1.055), 0.055)
            curve = inner("Where", inner("Less", light, 0.0031308), inner("Mul", light, 12.92), curve)
            return [inner("Gather", curve, _index(inner, inner("Mul", planes, 255.0), 255))]

        return builder.either(builder("Greater", stops, 0.0), brighten, lambda _: [planes])[0]


def _darkness(builder: GraphBuilder, space: InputSpace, planes: Tensor) -> Tensor:
    """The number of steps by which a picture's brightness lies under white."""
    tile = [max(side // TILES, 1) for side in space.size]
    powers = builder("Pow", builder("AveragePool", planes, kernel_shape=tile, strides=tile), float(POWER))
    log = builder("Log", builder("Add", builder("ReduceMean", powers, keepdims=0), 255.0**-POWER))
    return builder("Mul", log, -STEPS_PER_OCTAVE / POWER / np.log(2))


def _index(builder: GraphBuilder, values: Tensor, most: int) -> Tensor:
    """Round to a whole number from 0 to `most`. NaN becomes 0, so that one bad picture fails no batch."""
    within = builder("Where", builder("Greater", values, 0.0), builder("Min", values, float(most)), 0.0)
    return builder("Cast", builder("Add", within, 0.5), to=type_code(np.int32))


def _light(pictures: np.ndarray) -> np.ndarray:
    return np.array([LIGHT[picture[::2, ::2]].mean() for picture in pictures]) + 1e-6
