"""Telling from a picture alone which level it is at. Route 0 is the clean picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eyechart.repair.graph_builder import GraphBuilder, Tensor, runner
from eyechart.repair.input_space import InputSpace, rings

TILES = 32  # The number of tiles along each axis of the spectrum.
RINGS = 20  # The number of rings along each axis of the spectrum.
JPEG_BLOCK = 8
BRIGHTNESSES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.97)
FLOOR = 1e-7  # This is added to a power before its logarithm. Rounding to 8 bits leaves ten times as much.
SHRINKAGE = 1e-4
# This limits how far the log measurements may exceed a level's ceilings, on average. After a blur, noise
# of half a grey level reaches it.
MOST_EXCESS = 0.4


class Router(NamedTuple):
    """A linear discriminant, which falls back on route 0 where it is unsure.

    A level must beat `clean` by more than any clean picture in fitting did. And a picture must not measure
    clearly more than any of that level did: the filter for a blur would amplify the noise of a real sensor.
    """

    weights: np.ndarray  # (measurements, routes)
    offsets: np.ndarray
    margins: np.ndarray
    ceilings: np.ndarray  # (routes, measurements)

    @classmethod
    def fit(cls, by_route: Sequence[np.ndarray]) -> "Router":
        """Fit on the `measurements` of each route's pictures."""
        centres = np.array([values.mean(axis=0, dtype=float) for values in by_route])
        centred = [values - mean for values, mean in zip(by_route, centres, strict=True)]
        covariance = np.cov(np.concatenate(centred).T)
        covariance += (SHRINKAGE * covariance.diagonal().mean() + 1e-6) * np.eye(len(covariance))
        weights = np.linalg.solve(covariance, (centres - centres[0]).T)  # This makes `clean` score 0.
        offsets = -np.einsum("ij,ji->i", (centres + centres[0]) / 2, weights)

        scores, margins = by_route[0] @ weights + offsets, np.zeros(len(by_route))
        np.maximum.at(margins, scores.argmax(axis=1), scores.max(axis=1))
        return cls(weights, offsets, margins, np.array([values.max(axis=0) for values in by_route]))

    def route(self, builder: GraphBuilder, values: Tensor) -> Tensor:
        scores = builder("Reshape", builder("Gemm", values, self.weights, self.offsets), [-1])
        best = builder("ArgMax", scores, keepdims=0)
        sure = builder("Gather", builder("Greater", scores, self.margins), best)
        excess = builder("Relu", builder("Sub", values, builder("Gather", self.ceilings, best)))
        familiar = builder("Less", builder("ReduceMean", excess, keepdims=0), MOST_EXCESS)
        return builder("Where", builder("And", sure, familiar), best, 0)

    def routes(self, values: np.ndarray) -> np.ndarray:
        builder = GraphBuilder()
        run = runner(builder.graph(["values"], [self.route(builder, "values")]), {"values": values[:1]})
        return np.array([run({"values": row[None]})[0] for row in values])


def measurements(space: InputSpace, pictures: np.ndarray) -> np.ndarray:
    """Return the row that `measured` computes for each of the RGB pictures."""
    builder = GraphBuilder()
    values = measured(builder, space, "planes", space.spectrum(builder, "planes"))
    run = runner(builder.graph(["planes"], [values]), {"planes": space.planes(pictures[:1])})
    return np.concatenate([run({"planes": space.planes(picture[None])})[0] for picture in pictures])


def measured(builder: GraphBuilder, space: InputSpace, planes: Tensor, spectrum: Tensor) -> Tensor:
    """Measure the power in rings of the spectrum, the steps at JPEG's seams, and the brightness."""
    channels = space.shape[1]
    grey = builder("MatMul", np.full(channels, 1 / channels), builder("Reshape", planes, (channels, -1)))
    parts = [*_powers(builder, space, spectrum), *_seams(builder, space.size, grey)]
    excess = builder("Relu", builder("Sub", grey, np.array(BRIGHTNESSES)[:, None]))
    excess = builder("Reshape", excess, (1, len(BRIGHTNESSES), -1))
    parts.append(_log(builder, builder("GlobalAveragePool", excess)))
    return builder("Concat", *(builder("Reshape", part, (1, -1)) for part in parts), axis=1)


def _powers(builder: GraphBuilder, space: InputSpace, spectrum: Tensor) -> list[Tensor]:
    """Measure the arithmetic and geometric mean of each ring. A smear in one direction sets them apart."""
    rows, columns = (_means(np.arange(size) * min(TILES, size) // size) for size in space.size)
    tiles = builder("MatMul", rows.T, builder("MatMul", builder("Mul", spectrum, spectrum), columns))
    tiles = builder("Reshape", tiles, (space.shape[1], -1))
    means = _means(rings((rows.shape[1], columns.shape[1]), RINGS).ravel())
    return [_log(builder, builder("MatMul", tiles, means)), builder("MatMul", _log(builder, tiles), means)]


def _seams(builder: GraphBuilder, size: Sequence[int], grey: Tensor) -> list[Tensor]:
    """Measure the mean step at each place within a JPEG block, relative to that at all places."""
    grey, ratios = builder("Reshape", grey, size), []
    for axis, length in enumerate(size):
        ahead, behind = (builder("Slice", grey, [start], [length - 1 + start], [axis]) for start in (1, 0))
        steps = builder("Abs", builder("Sub", ahead, behind))
        across = np.full(size[1 - axis], 1 / size[1 - axis])
        profile = builder("MatMul", across, steps) if axis else builder("MatMul", steps, across)
        phases = _log(builder, builder("MatMul", profile, _means(np.arange(length - 1) % JPEG_BLOCK)))
        ratios.append(builder("MatMul", phases, 10 * (np.eye(JPEG_BLOCK) - 1 / JPEG_BLOCK)))
    return ratios


def _means(groups: np.ndarray) -> np.ndarray:
    """Return the matrix (members, groups) that averages within each group."""
    members = groups[:, None] == np.unique(groups)
    return members / members.sum(axis=0)


def _log(builder: GraphBuilder, values: Tensor) -> Tensor:
    return builder("Log", builder("Add", values, FLOOR))
