"""Writing ONNX graphs as expressions, and running them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import compose, helper, numpy_helper

OPSET = 11  # The lowest opset of a network that we write. The nodes built here mean the same in later ones.
IR_VERSION = 6  # The lowest IR version that supports that opset.
PROVIDERS = ["CPUExecutionProvider"]

Tensor = str  # A tensor is known by its name.


class GraphBuilder:
    """`builder("Mul", x, 2.0)` adds a node and returns its output. Numbers and arrays become constants."""

    def __init__(self, numbers: Iterator[int] | None = None):
        self._numbers = numbers or count()
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Tensor:
        (output,) = self.node(operator, inputs, [self.name()], **attributes)
        return output

    def name(self) -> Tensor:
        return f"eyechart{next(self._numbers)}"

    def halved(self, values: np.ndarray) -> Tensor:
        """Add a constant that the file stores in half precision."""
        return self("Cast", values.astype(np.float16), to=type_code(np.float32))

    def inner(self) -> "GraphBuilder":
        """Return a builder for a subgraph, which may use this one's tensors."""
        return GraphBuilder(self._numbers)

    def node(self, operator: str, inputs: Sequence[Any], outputs: list[Tensor], **attrs: Any) -> list[Tensor]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, outputs, **attrs))
        return outputs

    def either(self, condition: Tensor, then: "Branch", otherwise: "Branch") -> list[Tensor]:
        """Add a conditional. Only the branch that is taken runs."""
        graphs = []
        for branch in (then, otherwise):
            inner = self.inner()
            graphs.append(inner.graph([], [inner("Identity", each) for each in branch(inner)]))
        outputs = [self.name() for _ in graphs[0].output]
        return self.node("If", [condition], outputs, then_branch=graphs[0], else_branch=graphs[1])

    def loop(self, count: Tensor, step: Callable[["GraphBuilder", Tensor], list[Tensor]]) -> list[Tensor]:
        """Add a loop whose `step` gets the index. What it returns is stacked along a new first axis."""
        body = self.inner()
        index, going = (
            helper.make_tensor_value_info(self.name(), type_code(kind), []) for kind in (np.int64, bool)
        )
        results = step(body, index.name)
        graph = body.graph([index, going], [body("Identity", going.name), *results])
        return self.node("Loop", [count, ""], [self.name() for _ in results], body=graph)

    def include(self, graph: onnx.GraphProto, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        """Copy a graph in, under new names, and return its outputs."""
        copy = compose.add_prefix_graph(graph, f"{self.name()}/")
        for original, new in zip(graph.input, copy.input, strict=True):
            self.node("Identity", [inputs[original.name]], [new.name])
        self._nodes += copy.node
        self._constants += copy.initializer
        return [output.name for output in copy.output]

    def graph(self, inputs: Sequence[Any], outputs: Sequence[Any]) -> onnx.GraphProto:
        """Return the graph so far. Inputs and outputs are names, or declarations with a type."""
        inputs, outputs = declared(inputs), declared(outputs)
        return helper.make_graph(self._nodes, self.name(), inputs, outputs, self._constants)

    def _constant(self, value: Any) -> Tensor:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == float else array
        self._constants.append(numpy_helper.from_array(array, name := self.name()))
        return name


Branch = Callable[[GraphBuilder], list[Tensor]]


def declared(tensors: Sequence[Any]) -> list[onnx.ValueInfoProto]:
    return [helper.make_empty_tensor_value_info(each) if isinstance(each, str) else each for each in tensors]


def type_code(kind: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))


def in_model(graph: onnx.GraphProto, like: onnx.ModelProto | None = None) -> onnx.ModelProto:
    """Wrap a graph in a model. A graph with nodes from the model `like` needs its opsets and functions."""
    if like is None:
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    version, opsets = max(like.ir_version, IR_VERSION), like.opset_import
    return helper.make_model(graph, opset_imports=opsets, ir_version=version, functions=like.functions)


def session_options() -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.enable_cpu_mem_arena = False  # An output that is kept would hold on to the whole arena.
    return options


def runner(
    graph: onnx.GraphProto, example: Mapping[str, np.ndarray], like: onnx.ModelProto | None = None
) -> Callable[[Mapping[str, np.ndarray]], list[np.ndarray]]:
    """Return a function that runs the graph on one thread, for inputs of the example's types and shapes."""
    model, names = in_model(graph, like), [each.name for each in graph.input]
    for each in model.graph.input:
        array = example[each.name]
        each.type.CopyFrom(helper.make_tensor_type_proto(type_code(array.dtype), array.shape))
    session = onnxruntime.InferenceSession(model.SerializeToString(), session_options(), PROVIDERS)
    return lambda inputs: session.run(None, {name: inputs[name] for name in names})
