"""Tiny ONNX networks, whose scores are a linear function of an image's mean red, green and blue."""

import json

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def write_network(
    path,
    shape=("n", 3, 24, 24),
    weights=None,
    bias=0,
    last="Identity",
    external=False,
    entries=None,
    **metadata,
):
    """`metadata` is written as JSON, and `entries` as they are."""
    weights = np.asarray(np.eye(3) if weights is None else weights, np.float32)
    axes = [2, 3] if shape[1] in (3, "channels") else [1, 2]
    graph = helper.make_graph(
        [
            helper.make_node("ReduceMean", ["image"], ["means"], axes=axes, keepdims=0),
            helper.make_node("Gemm", ["means", "weights", "bias"], ["logits"]),
            helper.make_node(last, ["logits"], ["scores"]),
        ],
        "means",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, None)],
        [
            numpy_helper.from_array(weights, "weights"),
            numpy_helper.from_array(np.zeros_like(weights[0]) + np.float32(bias), "bias"),
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(
        model, {key: json.dumps(value) for key, value in metadata.items()} | (entries or {})
    )
    onnx.save(model, path, save_as_external_data=external, location="weights.bin", size_threshold=0)
    return str(path)
