"""A network's graph, cut into a head that experts refit and a tail that they share."""

import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, version_converter

from eyechart.repair.graph_builder import IR_VERSION, OPSET, Tensor, declared, session_options
from eyechart.repair.layers import Layer, Refit

# The head has at most this share of the weights. Later layers add size and time, and gain nothing.
HEAD_SHARE = 0.3
SMALL = 10**6  # So many weights may be refitted in any network.

Node = onnx.NodeProto
Expert = Mapping[Tensor, Refit]  # By the layer's output.


class SplitGraph:
    def __init__(self, path: str):
        self.model = _simplified(path)
        graph = self.model.graph
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        (self.input,) = (each.name for each in graph.input if each.name not in self.constants)
        self.outputs, self.nodes = [each.name for each in graph.output], list(graph.node)

    @cached_property
    def refittable(self) -> list[Layer]:
        return [
            layer
            for place in range(len(self.nodes))
            if (layer := Layer.at(place, self.nodes, self.constants))
        ]

    @cached_property
    def cut(self) -> Tensor:
        """The last tensor within the head's share that all the rest follows from, or else the input."""
        sizes = [np.prod(tensor.dims, dtype=int) for tensor in self.constants.values()]
        spent = np.cumsum([layer.matrix.size for layer in self.refittable])
        beyond = [
            each.place
            for each, total in zip(self.refittable, spent, strict=True)
            if total > max(HEAD_SHARE * sum(sizes), SMALL)
        ]
        start = self.refittable[0].place if self.refittable else len(self.nodes)
        for node in reversed(self.nodes[start : min(beyond, default=len(self.nodes))]):
            tail = self._leading_to(self.outputs, {node.output[0]})
            if all(each.op_type == "Shape" or self.input not in needs(each) for each in tail):
                return node.output[0]
        return self.input

    @cached_property
    def head_nodes(self) -> list[Node]:
        return self._leading_to([self.cut])

    @cached_property
    def layers(self) -> list[Layer]:
        """Those that an expert refits."""
        made = {node.output[0] for node in self.head_nodes}
        return [layer for layer in self.refittable if layer.nodes[-1].output[0] in made]

    def head(self, expert: Expert) -> onnx.GraphProto:
        return self.piece(self.head_nodes, [self.cut], expert)

    def tail(self) -> onnx.GraphProto:
        return self.piece(self._leading_to(self.outputs, {self.cut}), self.outputs, {})

    def piece(self, nodes: Sequence[Node], outputs: Sequence[Tensor], expert: Expert) -> onnx.GraphProto:
        """Some nodes as a graph, whose inputs are the tensors that they need and do not make."""
        refits = [expert[node.output[0]] for node in nodes if node.output[0] in expert]
        nodes = [
            new
            for node in nodes
            for new in (expert[node.output[0]].nodes if node.output[0] in expert else [node])
        ]
        known = self.constants | {tensor.name: tensor for refit in refits for tensor in refit.constants}
        wanted = {*outputs, *needs(*nodes)} - {name for node in nodes for name in node.output}
        constants = [known[name] for name in sorted(wanted & known.keys())]
        return helper.make_graph(
            nodes, "piece", declared(sorted(wanted - known.keys())), declared(outputs), constants
        )

    def _leading_to(self, outputs: Iterable[Tensor], given: Collection[Tensor] = ()) -> list[Node]:
        wanted, found = set(outputs), []
        for node in reversed(self.nodes):
            if wanted.intersection(node.output).difference(given):
                wanted |= needs(node)
                found.append(node)
        return found[::-1]


def needs(*nodes: Node) -> set[Tensor]:
    """Their inputs, and what their subgraphs take from outside."""
    return {name for node in nodes for name in (*node.input, *_borrowed(node)) if name}


def _borrowed(node: Node) -> Iterator[Tensor]:
    for graph in (attribute.g for attribute in node.attribute if attribute.HasField("g")):
        own = {each.name for each in (*graph.input, *graph.initializer)}
        yield from needs(*graph.node) - own - {name for each in graph.node for name in each.output}


def _simplified(path: str) -> onnx.ModelProto:
    """In standard operators, with constants and batch normalisation folded into the weights."""
    model = onnx.load(path)
    if any(each.domain in ("", "ai.onnx") and each.version < OPSET for each in model.opset_import):
        model = version_converter.convert_version(model, OPSET)
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [each for each in model.graph.input if each.name not in weights]  # Or they could not be folded.
    model.graph.ClearField("input")
    model.graph.input.extend(inputs)
    model.ir_version = max(model.ir_version, IR_VERSION)

    options = session_options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder, "simplified.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        simplified = onnx.load(options.optimized_model_filepath)
    for part in ("node", "initializer"):
        model.graph.ClearField(part)
        getattr(model.graph, part).extend(getattr(simplified.graph, part))
    return model
