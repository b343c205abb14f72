"""A small network that cleans overlapping patches: of noise, of JPEG's blocks, and of a sharpener's ringing.

It sees a patch's cosine coefficients in units of the route's error, and gives each a gain and a correction.
Untrained, it changes none of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from eyechart.backends.graph_builder import GraphBuilder, Tensor
from eyechart.repair.input_space import InputSpace

SIDE, STRIDE = 8, 4
COEFFICIENTS = 64  # The strongest are kept. In photographs, the others are fine detail of colour alone.
HIDDEN = 64
KNEE = 8.0  # In units of the error. A gain acts on no more of a coefficient than this.
BATCH, EPOCHS, RATE = 256, 5, 4e-3


class Denoiser(NamedTuple):
    """Routes share all weights but their error and their first bias."""

    basis: np.ndarray  # (coefficients, channels, SIDE, SIDE)
    errors: np.ndarray  # (routes,)
    first: np.ndarray  # (HIDDEN, 2 * coefficients)
    first_biases: np.ndarray  # (routes, HIDDEN, 1)
    second: np.ndarray  # (2 * coefficients, HIDDEN)
    second_bias: np.ndarray  # (2 * coefficients, 1)

    def denoised(self, builder: GraphBuilder, space: InputSpace, planes: Tensor, index: Tensor) -> Tensor:
        """Add the nodes that denoise a picture of the route at `index`."""
        basis, first, second = map(builder.halved, (self.basis, self.first, self.second))
        error, first_bias = (builder("Gather", each, index) for each in (self.errors, self.first_biases))
        margin, count = SIDE - STRIDE, len(self.basis)
        ends = margin + -np.array(space.size) % STRIDE
        pads = [0, 0, margin, margin, 0, 0, *ends]
        padded = builder("Pad", builder("Div", builder("Sub", planes, 0.5), error), pads, mode="reflect")
        window = {"strides": [STRIDE] * 2, "kernel_shape": [SIDE] * 2}
        transformed = builder("Conv", padded, basis, **window)
        values = builder("Reshape", transformed, (count, -1))

        signed = builder("Tanh", builder("Mul", values, 1 / KNEE))
        sizes = builder("Sub", builder("Sqrt", builder("Abs", signed)), 0.5)
        hidden = builder("Relu", builder("Gemm", first, builder("Concat", sizes, signed, axis=0), first_bias))
        output = builder("Gemm", second, hidden, self.second_bias)
        gains, corrections = (builder("Slice", output, [start], [start + count]) for start in (0, count))
        change = builder("Mul", builder("Mul", builder("Tanh", gains), signed), KNEE)
        cleaned = builder(
            "Reshape", builder("Sum", values, change, corrections), builder("Shape", transformed)
        )

        taper = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE) ** 2  # Overlapping tapers sum to one.
        synthesis = builder("Mul", basis, np.outer(taper, taper))
        summed = builder("ConvTranspose", cleaned, synthesis, pads=[margin, margin, *ends.tolist()], **window)
        return builder("Add", builder("Mul", summed, error), 0.5)


def patches(planes: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Cut `count` flattened patches from each picture. The same seed gives the same places."""
    windows = sliding_window_view(planes, (SIDE, SIDE), axis=(2, 3))
    rows, columns = np.random.default_rng(seed).integers(windows.shape[2:4], size=(count * len(planes), 2)).T
    return windows[np.arange(len(planes)).repeat(count), :, rows, columns].reshape(len(rows), -1) - 0.5


def fit_denoiser(noisy: np.ndarray, clean: np.ndarray, routes: np.ndarray, seed: int) -> Denoiser:
    """Fit on patches, their clean twins, and the index of each one's route."""
    size = noisy.shape[1]
    impulses = np.eye(size, dtype=np.float32).reshape(size, -1, SIDE, SIDE)
    basis = fft.idctn(impulses, axes=(1, 2, 3), norm="ortho")
    energy = np.square(clean[::10] @ basis.reshape(size, -1).T).sum(axis=0)
    basis = basis[np.argsort(-energy, kind="stable")[:COEFFICIENTS]]
    noisy, clean = (each @ basis.reshape(-1, size).T for each in (noisy, clean))
    squares = np.bincount(routes, np.square(clean - noisy).mean(axis=1)) / np.bincount(routes)
    errors = np.maximum(np.sqrt(squares) / 2, 1e-3).astype(np.float32)
    units = errors[routes, None]
    first, biases, second, bias = _train(noisy / units, (clean - noisy) / units, routes, seed)
    return Denoiser(basis, errors, first.T, biases[..., None], second.T, bias[:, None])


def _train(values: np.ndarray, changes: np.ndarray, routes: np.ndarray, seed: int) -> list[np.ndarray]:
    """Minimise the squared error with Adam, at a learning rate that falls to zero."""
    rng, width = np.random.default_rng(seed), 2 * values.shape[1]
    start = rng.normal(0, 3 / np.sqrt(width), (width, HIDDEN))
    zeros = map(np.zeros, [(routes.max() + 1, HIDDEN), (HIDDEN, width), width])
    weights = [each.astype(np.float32) for each in (start, *zeros)]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    signed, one_hot = np.tanh(values / KNEE), np.eye(routes.max() + 1, dtype=np.float32)
    order = np.concatenate([rng.permutation(len(values)) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(len(order) // BATCH, 1))
    for step, rows in enumerate(batches, 1):
        rate = RATE * (1 - step / len(batches)) * float(np.sqrt(1 - 0.99**step)) / (1 - 0.9**step)
        slopes = _gradients(weights, signed[rows], one_hot[routes[rows]], changes[rows])
        for weight, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
            # A small floor keeps dead units from reaching subnormal floats, which are slow.
            mean += 0.1 * (slope - mean) + 1e-20
            square += 0.01 * (slope**2 - square) + 1e-20
            weight -= rate * mean / (np.sqrt(square) + 1e-6)
    return weights


def _gradients(
    weights: Sequence[np.ndarray], signed: np.ndarray, one_hot: np.ndarray, targets: np.ndarray
) -> list[np.ndarray]:
    first, first_biases, second, second_bias = weights
    inputs = np.hstack([np.sqrt(np.abs(signed)) - 0.5, signed])
    hidden = np.maximum(inputs @ first + one_hot @ first_biases, 0)
    gains, corrections = np.hsplit(hidden @ second + second_bias, 2)
    gains, reach = np.tanh(gains), KNEE * signed
    error = gains * reach + corrections - targets
    at_output = np.hstack([error * reach * (1 - gains**2), error])
    at_hidden = at_output @ second.T * (hidden > 0)
    return [inputs.T @ at_hidden, one_hot.T @ at_hidden, hidden.T @ at_output, at_output.sum(axis=0)]
