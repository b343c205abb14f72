"""A model on a backbone as one ONNX file, which needs neither Python nor eyechart.

The graph repeats what `Model` does with NumPy, and a test holds the two to the same answers.
"""

import json

import numpy as np

from eyechart.backends.backbone import OPSET, open_backbone
from eyechart.classify.linear import LinearBayes
from eyechart.classify.pipeline import Pipeline
from eyechart.core.cells import grid_of
from eyechart.io.store import PathLike, atomic
from eyechart.model.model import Model
from eyechart.settings.specs import Kind, kind_of

IR_VERSION = 8  # The lowest that supports the opset.


def obstacle(model: Model) -> str | None:
    """Say why a model cannot be exported, if it cannot."""
    parts, pipeline = model.feature.split("+"), model.pipeline
    if not all(part in model.custom and kind_of(model.custom[part]["path"]) is Kind.HUB for part in parts):
        return "it uses other features than a backbone's"
    if isinstance(pipeline, Pipeline) and not isinstance(pipeline.classifier, LinearBayes):
        return "its classifier is not linear"
    return "the parts of an image may overrule it" if model.rule else None


def export(model: Model, path: PathLike) -> None:
    """Write the graph from `image`, uint8 (n, height, width, 3), to `scores`, `unknown` and any `map`."""
    import onnx
    from onnx import helper

    from eyechart.backends.graph_builder import GraphBuilder, type_code
    from eyechart.model import graphs

    builder = GraphBuilder()
    pictures = graphs.framed(builder, "image", model)
    backbones = [open_backbone(model.custom[part]) for part in model.feature.split("+")]
    parts = [graphs.described(builder, pictures, each, model) for each in backbones]
    outputs = graphs.answered(builder, builder("Concat", *parts, axis=-1), model)
    kinds: dict[str, tuple[type, list[str | int]]] = {
        "image": (np.uint8, ["n", "height", "width", 3]),
        "scores": (np.float32, ["n", len(model.classes)]),
        "unknown": (bool, ["n"]),
        "map": (np.float32, ["n", *grid_of(model.shape)]),
    }
    declared = {
        name: helper.make_tensor_value_info(name, type_code(kind), shape)
        for name, (kind, shape) in kinds.items()
    }
    for name, tensor in outputs.items():
        builder.node("Identity", [tensor], [name])
    graph = builder.graph([declared["image"]], [declared[name] for name in outputs])
    network = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    stated = {"classes": model.classes, "size": model.shape, "framing": model.framing}
    helper.set_model_props(network, {key: json.dumps(value) for key, value in stated.items()})
    with atomic(path) as partial:
        onnx.save(network, partial, format="protobuf")
