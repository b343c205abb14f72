"""Pictures as the repair sees them: planes from 0 to 1, (1, channels, height, width), and spectra."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from eyechart.backends.network import Network
from eyechart.backends.normalisation import RANGES, Normalisation
from eyechart.repair.graph_builder import GraphBuilder, Tensor, type_code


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
        colours, rows, columns = (cosines(size).T if inverse else cosines(size) for size in self.shape[1:])
        mixed = builder("MatMul", colours, builder("Reshape", planes, (len(colours), -1)))
        return builder("MatMul", rows, builder("MatMul", builder("Reshape", mixed, self.shape), columns.T))

    @property
    def _range(self) -> tuple[np.ndarray, np.ndarray]:
        normalisation = RANGES["0 to 255"] if self.network.takes_pixels else self.normalisation
        mean, std = (np.array(each, float)[:, None, None] for each in (normalisation.mean, normalisation.std))
        return mean, std


def cosines(size: int) -> np.ndarray:
    """Return the matrix of the cosine transform, with a row for each frequency."""
    return fft.dct(np.eye(size), axis=0, norm="ortho")


def rings(shape: Sequence[int], steps: float) -> np.ndarray:
    """Number the ring of each place in a spectrum. There are `steps` rings along each axis."""
    rows, columns = (np.arange(size) * steps / size for size in shape)
    return np.unique(np.rint(np.hypot(rows[:, None], columns)), return_inverse=True)[1].reshape(shape)
