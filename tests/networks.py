"""A tiny ONNX network, whose scores are an image's mean red, green and blue."""

import json

import onnx
from onnx import TensorProto, helper


def write_network(path, shape=("n", 3, 24, 24), **metadata):
    axes = [2, 3] if shape[1] == 3 else [1, 2]
    graph = helper.make_graph(
        [helper.make_node("ReduceMean", ["image"], ["scores"], axes=axes, keepdims=0)],
        "means",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, [shape[0], 3])],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    onnx.save(model, path)
    return str(path)
