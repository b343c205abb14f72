"""The steps of a shipped model as ONNX nodes. Each names the function that it repeats."""

from typing import Any

import numpy as np

from eyechart.backends.backbone import Backbone
from eyechart.backends.graph_builder import GraphBuilder, Tensor, type_code
from eyechart.classify.pipeline import Pipeline
from eyechart.local.cell_network import CellNetwork
from eyechart.local.good_cells import FLOOR, GoodCells
from eyechart.local.locator import SOFT, WORST_CELLS, Locator
from eyechart.model.confidence import LEAD_SCALE, TINY
from eyechart.model.model import Model
from eyechart.model.novelty import FAR, NEAREST, Novelty

FLOAT, INTEGER = type_code(np.float32), type_code(np.int64)
LUMA = np.array([0.299, 0.587, 0.114]).reshape(1, 3, 1, 1)
LIKE_PILLOW = {"mode": "cubic", "cubic_coeff_a": -0.5, "antialias": 1, "exclude_outside": 1, "axes": [2, 3]}
JUST_UNDER = 0.999  # No other score exceeds this share of the label's, so the highest score is the label.


def framed(builder: GraphBuilder, image: Tensor, model: Model) -> Tensor:
    """`Frame`, from uint8 (n, height, width, 3) to floats (n, 3, height, width) that hold grey levels."""
    planes, shape = (
        builder("Cast", builder("Transpose", image, perm=[0, 3, 1, 2]), to=FLOAT),
        np.array(model.shape),
    )
    if model.framing == "resize":
        planes = _resized(builder, planes, shape)
    else:
        size = builder("Cast", builder("Shape", planes, start=2), to=FLOAT)
        if model.framing == "centre":
            factor = builder("ReduceMax", builder("Div", shape.astype(float), size))
            size = builder("Floor", builder("Add", builder("Mul", size, factor), 1e-3))
            planes = _resized(builder, planes, builder("Cast", size, to=INTEGER))
        margin = builder("Relu", builder("Div", builder("Sub", size, shape.astype(float)), 2.0))
        start = builder(
            "Cast", builder("Round" if model.framing == "centre" else "Floor", margin), to=INTEGER
        )
        planes = _resized(
            builder, builder("Slice", planes, start, builder("Add", start, shape), [2, 3]), shape
        )
    return planes if model.colour else builder("Round", builder("Conv", planes, LUMA.repeat(3, axis=0)))


def described(builder: GraphBuilder, planes: Tensor, backbone: Backbone, model: Model) -> Tensor:
    """`Backbone`, with its normalisation."""
    (network, taken), scaling = (
        backbone.exported(model.shape, model.is_local),
        backbone.normalisation,
    )
    planes = planes if list(taken) == model.shape else _resized(builder, planes, np.array(taken))
    if network.graph.input[0].type.tensor_type.shape.dim[1].dim_value == 1:
        planes = builder("Round", builder("Conv", planes, LUMA))
    elif scaling.bgr:
        planes = builder("Gather", planes, [2, 1, 0], axis=1)
    mean, std = (255 * np.array(values, float).reshape(-1, 1, 1) for values in (scaling.mean, scaling.std))
    (features,) = builder.include(
        network.graph, {"planes": builder("Div", builder("Sub", planes, mean), std)}
    )
    return features


def answered(builder: GraphBuilder, features: Tensor, model: Model) -> dict[str, Tensor]:
    """`Model.examine`, from the features on."""
    if isinstance(model.pipeline, Pipeline):
        return _weighed(
            builder, _linear(builder, features, model.pipeline, len(model.classes)), features, model
        )
    scores, chances = _located(builder, features, model.pipeline, len(model.classes) - 1)
    return _weighed(builder, scores, builder("ReduceMean", features, [1, 2], keepdims=0), model) | {
        "map": chances
    }


def _resized(builder: GraphBuilder, planes: Tensor, shape: Any) -> Tensor:
    resized = builder("Resize", planes, "", "", shape, **LIKE_PILLOW)
    return builder("Clip", builder("Round", resized), 0.0, 255.0)


def _affine(builder: GraphBuilder, values: Tensor, weights: np.ndarray, offsets: np.ndarray) -> Tensor:
    return builder("Add", builder("MatMul", values, weights), offsets)


def _linear(builder: GraphBuilder, features: Tensor, pipeline: Pipeline, classes: int) -> Tensor:
    """`Pipeline.predict`, for `LinearBayes`."""
    classifier = pipeline.classifier
    weights, offsets = np.zeros((len(pipeline.mean), classes)), np.full(classes, -np.inf)
    weights[:, classifier.classes_], offsets[classifier.classes_] = classifier.weights_, classifier.offsets_
    scaled = builder("Div", builder("Sub", features, pipeline.mean), pipeline.spread)
    return builder("Softmax", _affine(builder, builder("Sub", scaled, classifier.centre_), weights, offsets))


def _located(builder: GraphBuilder, cells: Tensor, locator: Locator, kinds: int) -> tuple[Tensor, Tensor]:
    """`Locator.examine`, for whole pictures."""

    def strengths(outputs: Tensor) -> Tensor:
        return builder("ReduceLogSumExp", outputs, [-1], keepdims=0)

    def odds(outputs: Tensor) -> Tensor:
        return builder("Add", builder("Mul", strengths(outputs), locator.slope), locator.offset)

    outputs = _scored(builder, cells, locator.scorer)
    flat = builder("Reshape", outputs, [0, -1, kinds])
    _, worst = builder.node("TopK", [strengths(flat), [WORST_CELLS]], [builder.name(), builder.name()])
    worst = builder("GatherND", flat, builder("Unsqueeze", worst, [2]), batch_dims=1)
    evidence = builder("ReduceMean", worst, [1], keepdims=0)
    chance, shares = (
        builder("Unsqueeze", builder("Sigmoid", odds(evidence)), [1]),
        builder("Softmax", evidence),
    )
    good = builder("Mul", builder("Sub", 1.0, chance), builder("ReduceMax", shares, [1]))
    scores = builder("Concat", builder("Mul", chance, shares), good, axis=1)
    scores = builder("Gather", scores, np.insert(np.arange(kinds), locator.good, kinds), axis=1)
    damped = builder("Mul", builder("Asinh", builder("Div", odds(outputs), SOFT)), SOFT)
    return builder("Div", scores, builder("ReduceSum", scores, [1])), builder("Sigmoid", damped)


def _scored(builder: GraphBuilder, cells: Tensor, scorer: CellNetwork | GoodCells) -> Tensor:
    if isinstance(scorer, CellNetwork):
        hidden = builder("Relu", _affine(builder, cells, scorer.hidden_weights, scorer.hidden_offsets))
        return _affine(builder, hidden, scorer.weights, scorer.offsets)
    points = builder("MatMul", builder("Sub", cells, scorer.mean), scorer.whitener)
    return builder("Log", builder("Max", _nearest(builder, points, scorer.kept), FLOOR))


def _nearest(builder: GraphBuilder, points: Tensor, others: np.ndarray) -> Tensor:
    """The squared distance from each point to the nearest of the others, along a last axis of one."""
    terms = _affine(builder, points, -2 * others.T, np.square(others).sum(axis=1))
    return builder("Add", builder("ReduceMin", terms, [-1]), builder("ReduceSumSquare", points, [-1]))


def _distances(builder: GraphBuilder, features: Tensor, novelty: Novelty) -> Tensor:
    """`Novelty`."""
    centred, columns = builder("Sub", features, novelty.mean), []
    points = [builder("MatMul", centred, whitener) for whitener in novelty.whiteners]
    for label, centres in enumerate(novelty.centres):
        squares = _nearest(builder, points[label % len(points)], np.nan_to_num(centres))
        mean_square = builder("Relu", builder("Div", squares, float(len(novelty.mean))))
        columns.append(builder("Max", mean_square, FAR) if np.isnan(centres).any() else mean_square)
    return builder("Log", builder("Add", builder("Concat", *columns, axis=1), NEAREST))


def _weighed(builder: GraphBuilder, scores: Tensor, features: Tensor, model: Model) -> dict[str, Tensor]:
    """`Confidence.weigh`."""
    confidence, classes = model.confidence, len(model.classes)
    assert confidence
    distances, label = _distances(builder, features, confidence.novelty), builder("ArgMax", scores, axis=1)
    chosen, scores = builder("Equal", label, np.arange(classes)), builder("Add", scores, float(TINY))

    def of_label(values: Tensor) -> Tensor:
        return builder("GatherElements", values, label, axis=1)

    others, distance = builder("Where", chosen, 0.0, scores), of_label(distances)
    lead = builder(
        "Sub", *(builder("Log", each) for each in (of_label(scores), builder("ReduceMax", others, [1])))
    )
    rival = builder("ReduceMin", builder("Where", chosen, np.inf, distances), [1])
    cues = (
        builder("Asinh", builder("Div", lead, LEAD_SCALE)),
        builder("Tanh", builder("Sub", rival, distance)),
        distance,
    )
    odds = _affine(
        builder, builder("Concat", *cues, axis=1), confidence.weights[:, None], np.array(confidence.offset)
    )
    chance = builder("Max", builder("Sigmoid", odds), 1e-6)
    rest = builder(
        "Mul", builder("Div", others, builder("ReduceSum", others, [1])), builder("Sub", 1.0, chance)
    )
    limit = builder("Gather", np.broadcast_to(confidence.limit, classes), label)
    unknown = builder("Greater", builder("ReduceMin", distances, [1]), limit)
    return {
        "scores": builder("Where", chosen, chance, builder("Min", rest, builder("Mul", chance, JUST_UNDER))),
        "unknown": builder("Squeeze", unknown, [1]),
    }
