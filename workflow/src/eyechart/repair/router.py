"""Telling from a picture alone which route it takes. Route 0 is the clean picture."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eyechart.backends.graph_builder import GraphBuilder, Tensor, runner, type_code
from eyechart.degrade.scene import JPEG_BLOCK
from eyechart.repair.exposure import Exposure
from eyechart.repair.input_space import InputSpace, rings

TILES = 32  # The number of tiles along each axis of the spectrum.
RINGS = 20  # The number of rings along each axis of the spectrum.
BRIGHTNESSES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.97)
FLOOR = 1e-7  # This is added to a power before its logarithm. Rounding to 8 bits leaves ten times as much.
SHRINKAGE = 1e-4
SAFETY = 1.3  # Clean pictures of other sources can look more degraded than any in fitting did.
SMEAR_SCALES = (2, 3, 5)  # A picture is shrunk by these factors, and its bends measured in four directions.


class Router(NamedTuple):
    """A linear discriminant. A route must beat route 0 by more than any clean picture in fitting did."""

    weights: np.ndarray  # (measurements, routes)
    offsets: np.ndarray
    margins: np.ndarray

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
        return cls(weights, offsets, SAFETY * margins)

    def route(self, builder: GraphBuilder, values: Tensor) -> Tensor:
        scores = builder("Reshape", builder("Gemm", values, self.weights, self.offsets), [-1])
        best = builder("ArgMax", scores, keepdims=0)
        return builder("Where", builder("Gather", builder("Greater", scores, self.margins), best), best, 0)

    def routes(self, values: np.ndarray) -> np.ndarray:
        builder = GraphBuilder()
        run = runner(builder.graph(["values"], [self.route(builder, "values")]), {"values": values[:1]})
        return np.array([run({"values": row[None]})[0] for row in values])


def measurements(space: InputSpace, exposure: Exposure, pictures: np.ndarray) -> np.ndarray:
    """Return the row that `measured` computes for each of the RGB pictures."""
    return space.apply(
        lambda builder, given: measured(builder, space, exposure, given)[0], space.each(pictures)
    )


def measured(
    builder: GraphBuilder, space: InputSpace, exposure: Exposure, given: Tensor
) -> tuple[Tensor, Tensor]:
    """Restore the exposure of some planes, and return their measurements and their spectrum.

    These are the power in rings, JPEG's seams, any smear, the brightness, and the colours before and after.
    """
    planes = exposure.restored(builder, space, given)
    spectrum, colours = (
        space.spectrum(builder, planes),
        [builder("GlobalAveragePool", each) for each in (given, planes)],
    )
    channels = space.shape[1]
    grey = builder("MatMul", np.full(channels, 1 / channels), builder("Reshape", planes, (channels, -1)))
    parts = [*_powers(builder, space, spectrum), *_seams(builder, space.size, grey)]
    parts += [*_smears(builder, space.size, grey), *(_log(builder, each) for each in colours)]
    excess = builder("Relu", builder("Sub", grey, np.array(BRIGHTNESSES)[:, None]))
    excess = builder("Reshape", excess, (1, len(BRIGHTNESSES), -1))
    parts.append(_log(builder, builder("GlobalAveragePool", excess)))
    return builder("Concat", *(builder("Reshape", part, (1, -1)) for part in parts), axis=1), spectrum


def _smears(builder: GraphBuilder, size: Sequence[int], grey: Tensor) -> Iterator[Tensor]:
    """Measure how much more the picture bends in one direction than across it, whichever that is."""
    ends = np.eye(9)[[3, 1, 0, 2]] + np.eye(9)[[5, 7, 8, 6]]  # Across, down, and along both diagonals.
    kernels, grey = (ends - 2 * np.eye(9)[4]).reshape(4, 1, 3, 3), builder("Reshape", grey, (1, 1, *size))
    for scale in (each for each in SMEAR_SCALES if 4 * each <= min(size)):
        small = builder("AveragePool", grey, kernel_shape=[scale] * 2, strides=[scale] * 2)
        bends = builder("Conv", small, kernels)
        for pool in ("GlobalAveragePool", "GlobalMaxPool"):
            logs = builder("Reshape", _log(builder, builder(pool, builder("Mul", bends, bends))), (2, 2))
            yield builder("ReduceL2", builder("MatMul", logs, np.array([1.0, -1.0])))
            yield from (builder(kind, logs) for kind in ("ReduceMean", "ReduceMin"))


def _powers(builder: GraphBuilder, space: InputSpace, spectrum: Tensor) -> list[Tensor]:
    """Measure the arithmetic and geometric mean of each ring. A smear in one direction sets them apart."""
    rows, columns = (_means(builder, np.arange(size) * min(TILES, size) // size) for size in space.size)
    powers = builder("MatMul", builder("Mul", spectrum, spectrum), columns)
    tiles = builder("MatMul", builder("Transpose", rows), powers)
    tiles = builder("Reshape", tiles, (space.shape[1], -1))
    means = _means(builder, rings(np.minimum(TILES, space.size).tolist(), RINGS).ravel())
    return [_log(builder, builder("MatMul", tiles, means)), builder("MatMul", _log(builder, tiles), means)]


def _seams(builder: GraphBuilder, size: Sequence[int], grey: Tensor) -> list[Tensor]:
    """Measure the mean step at each place within a JPEG block, relative to that at all places."""
    grey, ratios = builder("Reshape", grey, size), []
    for axis, length in enumerate(size):
        ahead, behind = (builder("Slice", grey, [start], [length - 1 + start], [axis]) for start in (1, 0))
        steps = builder("Abs", builder("Sub", ahead, behind))
        across = np.full(size[1 - axis], 1 / size[1 - axis])
        profile = builder("MatMul", across, steps) if axis else builder("MatMul", steps, across)
        phases = _log(
            builder, builder("MatMul", profile, _means(builder, np.arange(length - 1) % JPEG_BLOCK))
        )
        count = min(JPEG_BLOCK, length - 1)
        ratios.append(builder("MatMul", phases, 10 * (np.eye(count) - 1 / count)))
    return ratios


def _means(builder: GraphBuilder, groups: np.ndarray) -> Tensor:
    """The matrix (members, groups) that averages within each group. It is computed on loading."""
    names, counts = np.unique(groups.astype(np.int32), return_counts=True)
    members = builder(
        "Cast", builder("Equal", groups[:, None].astype(np.int32), names), to=type_code(np.float32)
    )
    return builder("Mul", members, 1 / counts)


def _log(builder: GraphBuilder, values: Tensor) -> Tensor:
    return builder("Log", builder("Add", values, FLOOR))
