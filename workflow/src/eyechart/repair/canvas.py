"""Pictures as the repair sees them: planes from 0 to 1, (1, channels, height, width), and spectra."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from eyechart.parts.feed import RANGES, Feed
from eyechart.parts.network import Network
from eyechart.repair.sketch import Sketch, Tensor, type_code


@dataclass(frozen=True)
class Canvas:
    network: Network
    feed: Feed
    size: Sequence[int]

    @property
    def shape(self) -> tuple[int, ...]:
        return 1, self.network.channels, *self.size

    @property
    def input_shape(self) -> tuple[int, ...]:
        """Of a batch of one, as the network takes it."""
        return self.shape if self.network.inlet.channels_first else (1, *self.size, self.network.channels)

    def planes(self, pictures: np.ndarray) -> np.ndarray:
        """Of RGB pictures (n, height, width, 3)."""
        return np.multiply(self.feed.planes(pictures, self.network.channels), np.float32(1 / 255), order="C")

    def batch(self, pictures: np.ndarray) -> np.ndarray:
        return self.network.batch(pictures, self.feed)

    def from_input(self, sketch: Sketch, picture: Tensor) -> Tensor:
        values, (mean, std) = sketch("Cast", picture, to=type_code(np.float32)), self._range
        if not self.network.inlet.channels_first:
            values = sketch("Transpose", values, perm=[0, 3, 1, 2])
        return sketch("Add", sketch("Mul", sketch("Reshape", values, self.shape), std), mean)

    def to_input(self, sketch: Sketch, planes: Tensor) -> Tensor:
        mean, std = self._range
        values = sketch("Div", sketch("Sub", sketch("Clip", planes, 0.0, 1.0), mean), std)
        if not self.network.inlet.channels_first:
            values = sketch("Transpose", values, perm=[0, 2, 3, 1])
        values = sketch("Round", values) if self.network.takes_pixels else values
        return sketch("Cast", values, to=type_code(self.network.inlet.type))

    def spectrum(self, sketch: Sketch, planes: Tensor, inverse: bool = False) -> Tensor:
        """The cosine transform, which mirrors the borders. Across channels it parts light from colour."""
        colours, rows, columns = (cosines(size).T if inverse else cosines(size) for size in self.shape[1:])
        mixed = sketch("MatMul", colours, sketch("Reshape", planes, (len(colours), -1)))
        return sketch("MatMul", rows, sketch("MatMul", sketch("Reshape", mixed, self.shape), columns.T))

    @property
    def _range(self) -> tuple[np.ndarray, np.ndarray]:
        feed = RANGES["0 to 255"] if self.network.takes_pixels else self.feed
        mean, std = (np.array(each, float)[:, None, None] for each in (feed.mean, feed.std))
        return mean, std


def cosines(size: int) -> np.ndarray:
    """A row for each frequency."""
    return fft.dct(np.eye(size), axis=0, norm="ortho")


def rings(shape: Sequence[int], steps: float) -> np.ndarray:
    """The ring of each place in a spectrum, with so many rings along each axis."""
    rows, columns = (np.arange(size) * steps / size for size in shape)
    return np.unique(np.rint(np.hypot(rows[:, None], columns)), return_inverse=True)[1].reshape(shape)
