"""Pictures as the repair sees them: planes from 0 to 1, (1, channels, height, width), and spectra."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.backends.graph_builder import GraphBuilder, Tensor, runner, type_code
from eyechart.backends.network import Network
from eyechart.backends.normalisation import RANGES, Normalisation


@dataclass(frozen=True)
class InputSpace:
    network: Network
    normalisation: Normalisation
    size: Sequence[int]

    @property
    def shape(self) -> tuple[int, ...]:
        return 1, self.network.channels, *self.size

    @property
    def input_shape(self) -> tuple[int, ...]:
        """The shape of a batch of one picture, as the network takes it."""
        return self.shape if self.network.inlet.channels_first else (1, *self.size, self.network.channels)

    def planes(self, pictures: np.ndarray) -> np.ndarray:
        """Turn RGB pictures (n, height, width, 3) into planes from 0 to 1."""
        planes = self.normalisation.planes(pictures, self.network.channels)
        return np.multiply(planes, np.float32(1 / 255), order="C")

    def each(self, pictures: np.ndarray) -> Iterator[np.ndarray]:
        """Yield the planes of one RGB picture at a time, since they take four times its memory."""
        return (self.planes(picture[None])[0] for picture in pictures)

    def apply(
        self, step: Callable[[GraphBuilder, Tensor], Tensor], planes: Iterable[np.ndarray]
    ) -> np.ndarray:
        """Run some nodes on the planes of each picture, and join what they give along the first axis."""
        builder = GraphBuilder()
        graph = builder.graph(["planes"], [builder("Identity", step(builder, "planes"))])
        run = runner(graph, {"planes": np.zeros(self.shape, np.float32)})
        return np.concatenate([np.atleast_1d(run({"planes": each[None]})[0]) for each in planes])

    def batch(self, pictures: np.ndarray) -> np.ndarray:
        return self.network.batch(pictures, self.normalisation)

    def from_input(self, builder: GraphBuilder, picture: Tensor) -> Tensor:
        values, (mean, std) = builder("Cast", picture, to=type_code(np.float32)), self._range
        if not self.network.inlet.channels_first:
            values = builder("Transpose", values, perm=[0, 3, 1, 2])
        return builder("Add", builder("Mul", builder("Reshape", values, self.shape), std), mean)

    def to_input(self, builder: GraphBuilder, planes: Tensor) -> Tensor:
        mean, std = self._range
        values = builder("Div", builder("Sub", builder("Clip", planes, 0.0, 1.0), mean), std)
        if not self.network.inlet.channels_first:
            values = builder("Transpose", values, perm=[0, 2, 3, 1])
        values = builder("Round", values) if self.network.takes_pixels else values
        return builder("Cast", values, to=type_code(self.network.inlet.type))

    def spectrum(self, builder: GraphBuilder, planes: Tensor, inverse: bool = False) -> Tensor:
        """Apply the cosine transform. It mirrors the borders, and separates brightness from colour."""
        colours, rows, columns = (_cosines(builder, size) for size in self.shape[1:])
        if inverse:
            colours, rows = builder("Transpose", colours), builder("Transpose", rows)
        else:
            columns = builder("Transpose", columns)
        mixed = builder("MatMul", colours, builder("Reshape", planes, (self.shape[1], -1)))
        return builder("MatMul", rows, builder("MatMul", builder("Reshape", mixed, self.shape), columns))

    @property
    def _range(self) -> tuple[np.ndarray, np.ndarray]:
        normalisation = RANGES["0 to 255"] if self.network.takes_pixels else self.normalisation
        mean, std = (np.array(each, float)[:, None, None] for each in (normalisation.mean, normalisation.std))
        return mean, std


def _cosines(builder: GraphBuilder, size: int) -> Tensor:
    """The matrix of the cosine transform, with a row for each frequency. It is computed on loading."""
    steps = np.arange(size, dtype=float)
    angles = builder("Mul", steps[:, None], np.pi * (steps + 0.5) / size)
    return builder("Mul", builder("Cos", angles), np.sqrt(np.where(steps, 2, 1) / size)[:, None])


def rings(shape: Sequence[int], steps: float) -> np.ndarray:
    """Number the ring of each place in a spectrum. There are `steps` rings along each axis."""
    return np.rint(np.sqrt(sum(ring_squares(shape, steps)))).astype(int)


def ring_squares(shape: Sequence[int], steps: float) -> tuple[np.ndarray, np.ndarray]:
    """The squared frequencies down and across, in rings."""
    down, across = (np.square(np.arange(size) * steps / size, dtype=np.float32) for size in shape)
    return down[:, None], across
