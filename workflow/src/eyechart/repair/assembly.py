"""The repaired network as one ONNX model.

For each picture in turn, the router picks a route. The route picks a filter and a head, or leaves the picture
to the original's head. All heads share the tail.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import onnx

from eyechart.repair.filters import Filter, filtered
from eyechart.repair.graph_builder import GraphBuilder, Tensor, in_model, runner
from eyechart.repair.input_space import InputSpace
from eyechart.repair.layers import Refit
from eyechart.repair.router import Router, measured
from eyechart.repair.split_graph import Expert, SplitGraph

NONE = -1  # The index of a filter or an expert that is absent.


class Treatment(IntEnum):
    ORIGINAL = 0
    FILTER = 1
    EXPERT = 2  # The filter, and then the refitted layers.


class Route(NamedTuple):
    """One level of a mode, and what was fitted for it."""

    mode: str
    level: int
    filter: Filter
    expert: Expert


@dataclass(frozen=True)
class Assembly:
    split: SplitGraph
    space: InputSpace
    router: Router
    routes: Sequence[Route]  # The router numbers them from 1.

    def model(self, treatments: Sequence[Treatment]) -> onnx.ModelProto:
        """Build the model. It has the original's input, outputs and metadata, but takes any batch size."""
        original, builder = self.split.model, GraphBuilder()
        inputs, outputs = list(original.graph.input), list(original.graph.output)
        if self.space.network.inlet.unbatched:
            results = self._answer(builder, self.split.input, treatments)
            for result, name in zip(results, self.split.outputs, strict=True):
                builder.node("Identity", [result], [name])
        else:
            batched = self._batched_outputs()
            body = self._body(builder.inner(), treatments, batched)
            builder.node("Scan", [self.split.input], self.split.outputs, body=body, num_scan_inputs=1)
            inputs, outputs = [_any_batch(inputs[0], True)], list(map(_any_batch, outputs, batched))
        model = in_model(builder.graph(inputs, outputs), original)
        model.metadata_props.extend(original.metadata_props)
        for field in ("producer_name", "producer_version", "domain", "model_version", "doc_string"):
            setattr(model, field, getattr(original, field))
        model.graph.name, model.graph.doc_string = original.graph.name, original.graph.doc_string
        return model

    def _body(
        self, builder: GraphBuilder, treatments: Sequence[Treatment], batched: Sequence[bool]
    ) -> onnx.GraphProto:
        """Build the body of the loop over a batch, which stacks the outputs along a new axis."""
        picture = builder.name()
        pairs = zip(self._answer(builder, picture, treatments), batched, strict=True)
        outputs = [builder("Gather", out, 0) if axis else builder("Identity", out) for out, axis in pairs]
        return builder.graph([picture], outputs)

    def _answer(self, builder: GraphBuilder, single: Tensor, treatments: Sequence[Treatment]) -> list[Tensor]:
        """Add the nodes that give the outputs for one picture, which has no batch axis."""
        split, space, inlet = self.split, self.space, self.space.network.inlet
        filters, experts = list[Filter](), list[Expert]()
        filter_of, expert_of = [NONE], [NONE]
        for route, treatment in zip(self.routes, treatments, strict=True):
            filter_of.append(_place(route.filter, filters) if treatment >= Treatment.FILTER else NONE)
            expert_of.append(_place(route.expert, experts) if treatment == Treatment.EXPERT else NONE)

        shape: Any = space.input_shape
        if not space.network.size:
            shape = builder("Concat", [1], builder("Shape", single), axis=0)
        picture, number = builder("Reshape", single, shape), builder("Identity", 0)
        if filters:
            number, picture = self._treated(builder, picture, filters, filter_of)
        if inlet.unbatched:
            picture = builder("Gather", picture, 0)
        elif (inlet.batch or 1) > 1:
            picture = builder("Tile", picture, (inlet.batch, 1, 1, 1))
        heads = [(NONE, dict[Tensor, Refit]()), *enumerate(experts)]
        (cut,) = self._head(picture, heads, builder("Gather", expert_of, number), builder)
        return builder.include(split.tail(), {split.input: picture, split.cut: cut})

    def _treated(
        self, builder: GraphBuilder, picture: Tensor, filters: Sequence[Filter], filter_of: Sequence[int]
    ) -> list[Tensor]:
        """Return the picture's route and the filtered picture. A picture of another size counts as clean."""
        space = self.space

        def routed(inner: GraphBuilder) -> list[Tensor]:
            planes = space.from_input(inner, picture)
            spectrum = space.spectrum(inner, planes)
            number = self.router.route(inner, measured(inner, space, planes, spectrum))
            index = inner("Gather", filter_of, number)
            branches = (lambda _: [picture]), lambda arm: [filtered(arm, space, spectrum, filters, index)]
            return [number, *inner.either(inner("Equal", index, NONE), *branches)]

        if space.network.size:  # onnxruntime can lose tensors when it folds a constant condition away.
            return routed(builder)
        misfit = builder("ReduceL1", builder("Sub", builder("Shape", picture), space.input_shape), keepdims=0)
        fits = builder("Equal", misfit, 0)
        return builder.either(fits, routed, lambda inner: [inner("Identity", 0), picture])

    def _head(
        self, picture: Tensor, heads: Sequence[tuple[int, Expert]], index: Tensor, builder: GraphBuilder
    ) -> list[Tensor]:
        """Select one of the numbered heads by binary search, since ONNX files may not nest deeply."""
        if len(heads) == 1:
            return builder.include(self.split.head(heads[0][1]), {self.split.input: picture})
        lower, upper = heads[: len(heads) // 2], heads[len(heads) // 2 :]
        branches = (partial(self._head, picture, half, index) for half in (lower, upper))
        return builder.either(builder("Less", index, upper[0][0]), *branches)

    def _batched_outputs(self) -> list[bool]:
        """Tell for each output whether it has a batch axis."""
        inlet, split = self.space.network.inlet, self.split
        example = inlet.given(np.zeros((inlet.batch or 2, *self.space.input_shape[1:]), inlet.type))
        outputs = runner(split.piece(split.nodes, split.outputs, {}), example, split.model)(example)
        return [output.shape[:1] == (inlet.batch or 2,) for output in outputs]


def _place(item: Any, items: list[Any]) -> int:
    """Return the item's index in the list, and append it if it is new. Routes that share one are adjacent."""
    if not items or items[-1] is not item:
        items.append(item)
    return len(items) - 1


def _any_batch(declaration: onnx.ValueInfoProto, has_axis: bool) -> onnx.ValueInfoProto:
    free = onnx.ValueInfoProto()
    free.CopyFrom(declaration)
    if (tensor := free.type.tensor_type).HasField("shape"):
        if not has_axis:
            tensor.shape.dim.insert(0, onnx.TensorShapeProto.Dimension(dim_param="n"))
        elif tensor.shape.dim[0].dim_value > 0:
            tensor.shape.dim[0].dim_param = "n"
    return free
