"""The repaired network as one ONNX model.

For each picture in turn, the exposure is restored and the router picks a route. The route picks a treatment,
which is a filter and a head, or leaves the picture to the original's head. All heads share the tail.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import onnx

from eyechart.backends.graph_builder import GraphBuilder, Tensor, in_model, type_code
from eyechart.repair.filters import Filters
from eyechart.repair.router import Router, measured
from eyechart.repair.split_graph import Expert, SplitGraph

UNTREATED = -1


@dataclass(frozen=True)
class Treatments:
    """All that was fitted. A treatment's index is that of its filter."""

    router: Router
    filters: Filters
    experts: Sequence[Expert]
    expert_of: Sequence[int]  # The expert of each treatment.
    of_route: Sequence[int]  # The treatment of each route, from route 0 on.


@dataclass(frozen=True)
class Assembly:
    split: SplitGraph
    treatments: Treatments | None = None

    def model(self) -> onnx.ModelProto:
        """Build the model, with the original's input, outputs and metadata.

        A fixed batch size is freed, unless an output does not list the pictures along its first axis.
        """
        split, builder, inlet = self.split, GraphBuilder(), self.split.space.network.inlet
        inputs, outputs = list(split.model.graph.input), list(split.model.graph.output)
        if inlet.unbatched:
            results = self._whole(builder, self._alone(builder, split.input))
        elif inlet.batch and split.are_batched(split.outputs):
            results = self._for_each(builder, self._whole)
            inputs, outputs = list(map(_any_batch, inputs)), list(map(_any_batch, outputs))
        else:
            (cut,) = self._for_each(builder, lambda body, picture: [self._head(body, picture)])
            results = self._tail(builder, split.input, cut)
        for result, name in zip(results, split.outputs, strict=True):
            builder.node("Identity", [result], [name])
        return _dressed_as(split.model, builder.graph(inputs, outputs))

    def _for_each(
        self, builder: GraphBuilder, step: Callable[[GraphBuilder, Tensor], list[Tensor]]
    ) -> list[Tensor]:
        """Loop over the batch. An empty one is lent a blank picture, so that the results have shapes."""
        count = builder("Slice", builder("Shape", self.split.input), [0], [1])
        missing = builder("Cast", builder("Equal", count, 0), to=type_code("int64"))
        batch = builder("Pad", self.split.input, builder("Concat", [0] * 4, missing, [0] * 3, axis=0))

        def one(body: GraphBuilder, index: Tensor) -> list[Tensor]:
            return [
                body("Gather", each, 0)
                for each in step(body, self._alone(body, body("Gather", batch, index)))
            ]

        stacks = builder.loop(builder("Gather", builder("Add", count, missing), 0), one)
        return [builder("Slice", stack, [0], count) for stack in stacks]

    def _whole(self, builder: GraphBuilder, picture: Tensor) -> list[Tensor]:
        return self._tail(builder, self._as_batch(builder, picture), self._head(builder, picture))

    def _tail(self, builder: GraphBuilder, batch: Tensor, cut: Tensor) -> list[Tensor]:
        return builder.include(self.split.tail(), {self.split.input: batch, self.split.cut: cut})

    def _head(self, builder: GraphBuilder, picture: Tensor) -> Tensor:
        """Add the nodes that take a batch of one picture as far as the cut."""
        heads: list[tuple[int, Expert]] = [(UNTREATED, {})]
        index = builder("Identity", UNTREATED)
        if (treatments := self.treatments) and (used := set(treatments.of_route) - {UNTREATED}):
            treatment, picture = self._treated(builder, picture, treatments)
            index = builder("Gather", [*treatments.expert_of, UNTREATED], treatment)  # -1 picks the last.
            experts = sorted({treatments.expert_of[each] for each in used if self.split.layers})
            heads += [(each, treatments.experts[each]) for each in experts]
        return self._one_of(heads, index, self._as_batch(builder, picture), builder)[0]

    def _treated(self, builder: GraphBuilder, picture: Tensor, treatments: Treatments) -> list[Tensor]:
        """Return the picture's treatment and the filtered picture. One of another size counts as clean."""
        space, filters = self.split.space, treatments.filters

        def routed(inner: GraphBuilder) -> list[Tensor]:
            values, spectrum = measured(inner, space, filters.exposure, space.from_input(inner, picture))
            route = treatments.router.route(inner, values)
            index = inner("Gather", treatments.of_route, route)
            branches = (lambda _: [picture]), lambda arm: [filters.filtered(arm, spectrum, index)]
            return [index, *inner.either(inner("Equal", index, UNTREATED), *branches)]

        if space.network.size:  # onnxruntime can lose tensors when it folds a constant condition away.
            return routed(builder)
        misfit = builder("ReduceL1", builder("Sub", builder("Shape", picture), space.input_shape), keepdims=0)
        fits = builder("Equal", misfit, 0)
        return builder.either(fits, routed, lambda inner: [inner("Identity", UNTREATED), picture])

    def _one_of(
        self, heads: Sequence[tuple[int, Expert]], index: Tensor, batch: Tensor, builder: GraphBuilder
    ) -> list[Tensor]:
        """Select one of the numbered heads by binary search, since ONNX files may not nest deeply."""
        if len(heads) == 1:
            return builder.include(self.split.head(heads[0][1]), {self.split.input: batch})
        lower, upper = heads[: len(heads) // 2], heads[len(heads) // 2 :]
        branches = (partial(self._one_of, half, index, batch) for half in (lower, upper))
        return builder.either(builder("Less", index, upper[0][0]), *branches)

    def _alone(self, builder: GraphBuilder, single: Tensor) -> Tensor:
        """Give one picture an axis for the batch."""
        space = self.split.space
        shape: Any = space.input_shape
        if not space.network.size:
            shape = builder("Concat", [1], builder("Shape", single), axis=0)
        return builder("Reshape", single, shape)

    def _as_batch(self, builder: GraphBuilder, picture: Tensor) -> Tensor:
        """Turn a batch of one picture into what the original takes."""
        inlet = self.split.space.network.inlet
        if inlet.unbatched:
            return builder("Gather", picture, 0)
        return builder("Tile", picture, (inlet.batch, 1, 1, 1)) if (inlet.batch or 1) > 1 else picture


def _dressed_as(original: onnx.ModelProto, graph: onnx.GraphProto) -> onnx.ModelProto:
    model = in_model(graph, original)
    model.metadata_props.extend(original.metadata_props)
    for field in ("producer_name", "producer_version", "domain", "model_version", "doc_string"):
        setattr(model, field, getattr(original, field))
    model.graph.name, model.graph.doc_string = original.graph.name, original.graph.doc_string
    return model


def _any_batch(declaration: onnx.ValueInfoProto) -> onnx.ValueInfoProto:
    free = onnx.ValueInfoProto()
    free.CopyFrom(declaration)
    if dimensions := free.type.tensor_type.shape.dim:
        dimensions[0].dim_param = "n"
    return free
