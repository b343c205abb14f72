"""Refitting the head, layer by layer, so that degraded pictures give the activations of their clean twins."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import linalg

from eyechart.backends.network import Inlet
from eyechart.repair.graph_builder import Tensor, runner
from eyechart.repair.layers import Layer, Refit
from eyechart.repair.split_graph import Expert, Node, SplitGraph, needs

ROWS = 32_000  # The most places that a layer is fitted on.
MEMORY = 2 * 2**30  # For activations. A larger network is fitted on fewer pictures.
RIDGE = 0.02  # Of the inputs' mean variance. It grows where there are few rows for so many inputs.
ROUNDS = 3  # For a layer before a ReLU.

Values = dict[Tensor, np.ndarray]


class Activations:
    """Pictures on their way through the head. Only what later nodes need is kept."""

    def __init__(self, split: SplitGraph, batches: list[Values]):
        self.batches, self._split = batches, split
        self._pending = {node.output[0]: node for node in split.head_nodes}

    def before(self, layer: Layer) -> list[Node]:
        return list(self._pending.values())[: list(self._pending).index(layer.nodes[0].output[0])]

    def peek(self, nodes: Sequence[Node], outputs: Sequence[Tensor], expert: Expert) -> Iterator[Values]:
        run = runner(self._split.piece(nodes, outputs, expert), self.batches[0], self._split.model)
        return (dict(zip(outputs, run(batch), strict=True)) for batch in self.batches)

    def advance(self, nodes: Sequence[Node], expert: Expert) -> None:
        for node in nodes:
            del self._pending[node.output[0]]
        kept = needs(*self._pending.values()) | {self._split.cut}
        if made := [name for node in nodes for name in node.output if name in kept]:
            for index, new in enumerate(self.peek(nodes, made, expert)):
                self.batches[index] = {
                    name: value for name, value in self.batches[index].items() if name in kept
                } | new


def fit_expert(
    split: SplitGraph,
    inlet: Inlet,
    degraded: np.ndarray,
    clean: np.ndarray,
    seed: int,
    advance: Callable[[], Any],
) -> Expert:
    """From two batches as the network takes them. `advance` is called for each layer."""
    student, teacher = ([inlet.given(part) for part in inlet.parts(each, 1)] for each in (degraded, clean))
    room = max(MEMORY // (2 * _peak_bytes(split, teacher[0])), 8)
    return _refit(
        split, Activations(split, student[:room]), Activations(split, teacher[:room]), seed, advance
    )


def _refit(
    split: SplitGraph, student: Activations, teacher: Activations, seed: int, advance: Callable[[], Any]
) -> Expert:
    expert, rng = dict[Tensor, Refit](), np.random.default_rng(seed)
    for layer in split.layers:
        student.advance(student.before(layer), expert)
        teacher.advance([*teacher.before(layer), *layer.nodes], {})
        if rows := _rows(layer, student, teacher, rng):
            change, shift = ridge(*rows, rectified=layer.rectified)
            expert[layer.nodes[0].output[0]] = layer.refit(layer.matrix + change, shift)
        advance()
    return expert


def _rows(
    layer: Layer, student: Activations, teacher: Activations, rng: np.random.Generator
) -> list[np.ndarray]:
    """At random places: what the layer sees, what it gives, and what it should give.

    What it gives includes the skip connection, so that it mends the errors which come that way too.
    """
    source, result, found = layer.nodes[0].input[0], layer.nodes[-1].output[0], []
    for given, now, wanted in zip(
        student.batches, student.peek(layer.nodes, [result], {}), teacher.batches, strict=True
    ):
        if source not in given:  # It sees a constant.
            return []
        arrays = layer.inputs(given[source]), layer.outputs(now[result]), layer.outputs(wanted[result])
        *grid, width = arrays[1].shape
        if (
            arrays[0].shape[: len(grid)] != tuple(grid) or width != layer.matrix.shape[1]
        ):  # An addition broadcasts.
            return []
        chosen = np.sort(rng.permutation(np.prod(grid))[: -(-ROWS // len(student.batches))])
        found.append([each[np.unravel_index(chosen, grid)].reshape(len(chosen), -1) for each in arrays])
    return [np.concatenate(parts) for parts in zip(*found, strict=True)]


def ridge(
    inputs: np.ndarray, now: np.ndarray, wanted: np.ndarray, *, rectified: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The small change of a layer's matrix, and the shift, that bring its outputs nearest to those wanted.

    Before a ReLU, any negative output is as good as another. Each round aims those at where they now are.
    """
    mean = inputs.mean(axis=0)
    inputs -= mean
    gram = (inputs.T @ inputs).astype(float)
    gram[np.diag_indices(len(gram))] += (RIDGE + len(gram) / len(inputs) / 2) * gram.diagonal().mean() + 1e-12
    factor, reached = linalg.cho_factor(gram, overwrite_a=True), now
    for remaining in reversed(range(ROUNDS if rectified else 1)):
        missing = (np.where(wanted > 0, wanted, reached.clip(max=0)) if rectified else wanted) - now
        change, shift = linalg.cho_solve(factor, inputs.T @ missing).astype(np.float32), missing.mean(axis=0)
        if remaining:
            reached = now + inputs @ change + shift
    return change, shift - mean @ change


def _peak_bytes(split: SplitGraph, batch: Mapping[Tensor, np.ndarray]) -> int:
    probe, peak = Activations(split, [dict(batch)]), 1
    for layer in split.layers:
        probe.advance([*probe.before(layer), *layer.nodes], {})
        peak = max(peak, sum(value.nbytes for value in probe.batches[0].values()))
    return peak
