"""The layers that can be refitted: convolutions and linear layers, each seen as rows times a matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from onnx import helper, numpy_helper

MOST_INPUTS = 5000  # The time to refit a layer grows with the square of its inputs.
DEFAULTS = {"group": 1, "alpha": 1, "transA": 0}  # A node with other values cannot be refitted.


class Refit(NamedTuple):
    """What takes the place of a layer's node."""

    nodes: list[onnx.NodeProto]
    constants: list[onnx.TensorProto]


@dataclass(frozen=True)
class Layer:
    place: int
    nodes: list[onnx.NodeProto]  # The layer's node, then any additions of a bias or a skip connection.
    rectified: bool  # Whether a ReLU comes after them.
    weight: np.ndarray
    attributes: Mapping[str, Any]

    @classmethod
    def at(
        cls, place: int, nodes: Sequence[onnx.NodeProto], constants: Mapping[str, onnx.TensorProto]
    ) -> "Layer | None":
        node = nodes[place]
        if node.op_type not in ("Conv", "Gemm", "MatMul") or node.input[1] not in constants:
            return None
        weight = numpy_helper.to_array(constants[node.input[1]])
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        usual = all(attributes.get(key, value) == value for key, value in DEFAULTS.items())
        if not usual or weight.dtype != np.float32 or weight.ndim != (4 if node.op_type == "Conv" else 2):
            return None

        chain, later = [node], {name for each in nodes[place + 1 :] for name in each.output}
        while True:
            users = [each for each in nodes[place + 1 :] if chain[-1].output[0] in each.input]
            kinds = [each.op_type for each in users]
            if kinds != ["Add"] or later.intersection(users[0].input) - {chain[-1].output[0]}:
                layer = cls(place, chain, kinds == ["Relu"], weight, attributes)
                return layer if len(layer.matrix) <= MOST_INPUTS else None
            chain += users

    @property
    def kind(self) -> str:
        return "convolution" if self.weight.ndim == 4 else "linear"

    @property
    def name(self) -> str:
        return self.nodes[0].name or self.nodes[0].output[0]

    @property
    def matrix(self) -> np.ndarray:
        """The weights as a matrix (inputs, outputs)."""
        if self.weight.ndim == 4:
            return self.weight.transpose(2, 3, 1, 0).reshape(-1, len(self.weight))
        return self.weight.T if self.attributes.get("transB") else self.weight

    def outputs(self, values: np.ndarray) -> np.ndarray:
        """Arrange the layer's output with the places along the leading axes and the channels last."""
        return np.moveaxis(values, 1, -1) if self.weight.ndim == 4 else np.atleast_2d(values)

    def inputs(self, values: np.ndarray) -> np.ndarray:
        """Arrange its input by the same places. What it sees at each takes up the last one or three axes."""
        if self.weight.ndim == 2:
            return np.atleast_2d(values)
        strides, gaps = (np.array(self.attributes.get(key, (1, 1))) for key in ("strides", "dilations"))
        reach = (np.array(self.weight.shape[2:]) - 1) * gaps + 1
        pads = np.reshape(self.attributes.get("pads", [0] * 4), (2, 2))
        if (automatic := self.attributes.get("auto_pad", b"")).startswith(b"SAME"):
            total = np.maximum(reach - 1 - (np.array(values.shape[2:]) - 1) % strides, 0)
            pads = np.array([total // 2, total - total // 2])[:: 1 if automatic == b"SAME_UPPER" else -1]
        padded = np.pad(np.moveaxis(values, 1, -1), [(0, 0), *pads.T, (0, 0)])
        windows = sliding_window_view(padded, reach, axis=(1, 2))
        return np.moveaxis(windows[:, :: strides[0], :: strides[1], :, :: gaps[0], :: gaps[1]], 3, -1)

    def refit(self, matrix: np.ndarray, shift: np.ndarray) -> Refit:
        """Rebuild the layer with another matrix and a shift of its outputs.

        The file stores the matrix in 8 bits, with a scale for each output. It is widened on loading.
        """
        scales = np.abs(matrix).max(axis=0, keepdims=True) / 127 + np.finfo(np.float32).tiny
        weight, node = np.rint(matrix / scales).astype(np.int8), onnx.NodeProto()
        if self.weight.ndim == 4:
            weight = weight.reshape(*self.weight.shape[2:], -1, len(self.weight)).transpose(3, 2, 0, 1)
            scales, shift = scales.reshape(-1, 1, 1, 1), shift[:, None, None]
        elif self.attributes.get("transB"):
            weight, scales = weight.T, scales.T
        node.CopyFrom(self.nodes[0])
        output, stored = (
            node.output[0],
            {"bytes": weight, "scales": np.float32(scales), "shift": np.float32(shift)},
        )
        node.input[1], node.output[0] = f"{output}/weight", f"{output}/raw"
        widen = helper.make_node("Cast", [f"{output}/bytes"], [f"{output}/wide"], to=onnx.TensorProto.FLOAT)
        scale = helper.make_node("Mul", [widen.output[0], f"{output}/scales"], [node.input[1]])
        add = helper.make_node("Add", [node.output[0], f"{output}/shift"], [output])
        constants = [
            numpy_helper.from_array(np.asarray(values), f"{output}/{name}") for name, values in stored.items()
        ]
        return Refit([widen, scale, node, add], constants)
