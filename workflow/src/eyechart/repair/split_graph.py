"""A network's graph, cut into a head that experts refit and a tail that they share."""

import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, version_converter

from eyechart.backends.graph_builder import (
    IR_VERSION,
    OPSET,
    PROVIDERS,
    Tensor,
    declared,
    runner,
    session_options,
)
from eyechart.repair.input_space import InputSpace
from eyechart.repair.layers import Layer, Refit

# The head has at most this share of the weights. Later layers add size and time, and gain nothing.
HEAD_SHARE = 0.3
SMALL = 10**6  # This many weights may be refitted in any network, whatever their share.

Node = onnx.NodeProto
Expert = Mapping[Tensor, Refit]  # The refitted layers, by the name of each one's output.


class SplitGraph:
    def __init__(self, space: InputSpace):
        self.space, self.model = space, _simplified(space.network.path)
        graph = self.model.graph
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        (self.input,) = (each.name for each in graph.input if each.name not in self.constants)
        self.outputs, self.nodes = [each.name for each in graph.output], list(graph.node)

    @cached_property
    def refittable(self) -> list[Layer]:
        layers = (Layer.at(place, self.nodes, self.constants) for place in range(len(self.nodes)))
        return [layer for layer in layers if layer]

    @cached_property
    def cut(self) -> Tensor:
        """The last tensor within the head's share that holds all of each picture, or else the input."""
        sizes = [np.prod(tensor.dims, dtype=int) for tensor in self.constants.values()]
        spent = np.cumsum([layer.matrix.size for layer in self.refittable])
        budget = max(HEAD_SHARE * sum(sizes), SMALL)
        beyond = [each.place for each, total in zip(self.refittable, spent, strict=True) if total > budget]
        start = self.refittable[0].place if self.refittable else len(self.nodes)
        for node in reversed(self.nodes[start : min(beyond, default=len(self.nodes))]):
            tail = self._leading_to(self.outputs, {node.output[0]})
            holds_all = all(each.op_type == "Shape" or self.input not in needs(each) for each in tail)
            if holds_all and (self.space.network.inlet.unbatched or self.are_batched(node.output[:1])):
                return node.output[0]
        return self.input

    def are_batched(self, tensors: Sequence[Tensor]) -> bool:
        """Tell whether each tensor has the pictures along its first axis, for one picture as for several."""
        inlet, graph = self.space.network.inlet, self.piece(self._leading_to(tensors), tensors, {})
        for count in [inlet.batch] if inlet.batch else [1, 5]:
            example = inlet.given(np.zeros((count, *self.space.input_shape[1:]), inlet.type))
            if any(np.shape(each)[:1] != (count,) for each in runner(graph, example, self.model)(example)):
                return False
        return True

    @cached_property
    def head_nodes(self) -> list[Node]:
        return self._leading_to([self.cut])

    @cached_property
    def layers(self) -> list[Layer]:
        """The layers that an expert refits."""
        produced = {node.output[0] for node in self.head_nodes}
        return [layer for layer in self.refittable if layer.nodes[-1].output[0] in produced]

    @property
    def expert_bytes(self) -> int:
        """What each expert adds to a file. Its refitted weights take a byte each."""
        return (
            self.head({}).ByteSize() - sum(layer.weight.nbytes - layer.weight.size for layer in self.layers)
            if self.layers
            else 0
        )

    def head(self, expert: Expert) -> onnx.GraphProto:
        return self.piece(self.head_nodes, [self.cut], expert)

    def tail(self) -> onnx.GraphProto:
        return self.piece(self._leading_to(self.outputs, {self.cut}), self.outputs, {})

    def piece(self, nodes: Sequence[Node], outputs: Sequence[Tensor], expert: Expert) -> onnx.GraphProto:
        """Make a graph of some nodes. Its inputs are the tensors that they need and do not produce."""
        refits = [expert.get(node.output[0], Refit([node], [])) for node in nodes]
        nodes = [node for refit in refits for node in refit.nodes]
        known = self.constants | {tensor.name: tensor for refit in refits for tensor in refit.constants}
        needed = {*outputs, *needs(*nodes)} - {name for node in nodes for name in node.output}
        constants = [known[name] for name in sorted(needed & known.keys())]
        inputs = declared(sorted(needed - known.keys()))
        return helper.make_graph(nodes, "piece", inputs, declared(outputs), constants)

    def _leading_to(self, outputs: Iterable[Tensor], available: Collection[Tensor] = ()) -> list[Node]:
        needed, nodes = set(outputs), []
        for node in reversed(self.nodes):
            if needed.intersection(node.output).difference(available):
                needed |= needs(node)
                nodes.append(node)
        return nodes[::-1]


def needs(*nodes: Node) -> set[Tensor]:
    """Return the inputs of the nodes, and the tensors that their subgraphs take from outside."""
    return {name for node in nodes for name in (*node.input, *_captured(node)) if name}


def _captured(node: Node) -> Iterator[Tensor]:
    for graph in (attribute.g for attribute in node.attribute if attribute.HasField("g")):
        local = {each.name for each in (*graph.input, *graph.initializer)}
        yield from needs(*graph.node) - local - {name for each in graph.node for name in each.output}


def _simplified(path: str) -> onnx.ModelProto:
    """Load a model in standard operators, with constants and batch normalisation folded into the weights."""
    model = onnx.load(path)
    if any(each.domain in ("", "ai.onnx") and each.version < OPSET for each in model.opset_import):
        model = version_converter.convert_version(model, OPSET)
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [each for each in model.graph.input if each.name not in weights]  # Inputs cannot be folded.
    model.graph.ClearField("input")
    model.graph.input.extend(inputs)
    model.ir_version = max(model.ir_version, IR_VERSION)

    options = session_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder, "simplified.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options, PROVIDERS)
        simplified = onnx.load(options.optimized_model_filepath)
    for part in ("node", "initializer"):
        model.graph.ClearField(part)
        getattr(model.graph, part).extend(getattr(simplified.graph, part))
    return model
