"""Refitting the head, layer by layer, so that degraded pictures give the activations of their clean twins."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy import linalg

from eyechart.backends.graph_builder import Tensor, runner
from eyechart.repair.layers import Layer, Refit
from eyechart.repair.split_graph import Expert, Node, SplitGraph, needs

ROWS = 12_000  # The most places that a layer is fitted on.
MEMORY = 2 * 2**30  # The bytes that activations may take. A larger network is fitted on fewer pictures.
RIDGE = 2  # The penalty, in units of each input's variance. It grows if rows per input are few.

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
        if outputs := [name for node in nodes for name in node.output if name in kept]:
            for index, new in enumerate(self.peek(nodes, outputs, expert)):
                old = {name: value for name, value in self.batches[index].items() if name in kept}
                self.batches[index] = old | new


def fit_expert(split: SplitGraph, degraded: np.ndarray, clean: np.ndarray, seed: int) -> Expert:
    """Refit the head on two batches as the network takes them."""
    inlet = split.space.network.inlet
    batches = [[inlet.given(part) for part in inlet.parts(each, 1)] for each in (degraded, clean)]
    room = max(MEMORY // (2 * _peak_bytes(split, batches[1][0])), 8)
    student, teacher = (Activations(split, each[:room]) for each in batches)
    expert, rng = dict[Tensor, Refit](), np.random.default_rng(seed)
    for layer in split.layers:
        student.advance(student.before(layer), expert)
        teacher.advance([*teacher.before(layer), *layer.nodes], {})
        if rows := _rows(layer, student, teacher, rng):
            change, shift = ridge(*rows, rectified=layer.rectified)
            expert[layer.nodes[0].output[0]] = layer.refit(layer.matrix + change, shift)
    return expert


def _rows(
    layer: Layer, student: Activations, teacher: Activations, rng: np.random.Generator
) -> list[np.ndarray]:
    """Sample at random places what the layer sees, what it gives, and what it should give.

    What it gives includes the skip connection, so that it corrects the errors which come that way too.
    """
    source, result, sampled = layer.nodes[0].input[0], layer.nodes[-1].output[0], []
    outputs = student.peek(layer.nodes, [result], {})
    for batch, current, target in zip(student.batches, outputs, teacher.batches, strict=True):
        if source not in batch:  # It sees a constant.
            return []
        arrays = layer.inputs(batch[source]), layer.outputs(current[result]), layer.outputs(target[result])
        *grid, width = arrays[1].shape
        if arrays[0].shape[: len(grid)] != tuple(grid) or width != layer.matrix.shape[1]:
            return []  # An addition after the layer broadcasts its output.
        chosen = np.sort(rng.permutation(np.prod(grid))[: -(-ROWS // len(student.batches))])
        sampled.append([each[np.unravel_index(chosen, grid)].reshape(len(chosen), -1) for each in arrays])
    rows = [np.concatenate(parts) for parts in zip(*sampled, strict=True)]
    finite = np.isfinite(rows[1] + rows[2]).all(axis=1)  # A blank picture can make a network divide by zero.
    return rows if finite.all() else [each[finite] for each in rows if finite.any()]


def ridge(
    inputs: np.ndarray, current: np.ndarray, target: np.ndarray, *, rectified: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Find the small change of a layer's matrix, and the shift, that bring its outputs nearest the target.

    Before a ReLU, any negative output is as good as another. Where the target is not positive, the aim is
    therefore the present output, or zero if that is positive.
    """
    mean = inputs.mean(axis=0)
    inputs -= mean
    gram = (inputs.T @ inputs).astype(float)
    variances = gram.diagonal() + 0.1 * gram.diagonal().mean()
    gram[np.diag_indices(len(gram))] += (RIDGE + len(gram) / len(inputs) / 2) * variances + 1e-12
    missing = (np.where(target > 0, target, current.clip(max=0)) if rectified else target) - current
    change = linalg.cho_solve(linalg.cho_factor(gram, overwrite_a=True), inputs.T @ missing).astype(
        np.float32
    )
    return change, missing.mean(axis=0) - mean @ change


def _peak_bytes(split: SplitGraph, batch: Mapping[Tensor, np.ndarray]) -> int:
    probe, peak = Activations(split, [dict(batch)]), 1
    for layer in split.layers:
        probe.advance([*probe.before(layer), *layer.nodes], {})
        peak = max(peak, sum(value.nbytes for value in probe.batches[0].values()))
    return peak
