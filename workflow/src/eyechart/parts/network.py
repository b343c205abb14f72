"""Running an ONNX network on uint8 images."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from eyechart.degrade.framing import resize
from eyechart.errors import InputError
from eyechart.images import to_grey

_TYPES = {"float": np.float32, "double": np.float64, "float16": np.float16, "uint8": np.uint8}


class Network:
    """A network with one image input, of 1 or 3 channels, first or last.

    A float input gets `(pixel / 255 - mean) / std`; a uint8 input gets the pixels. `mean`, `std` and
    `classes` are read from the file's metadata, as JSON, unless they are given.
    """

    def __init__(self, path: str, mean: Sequence[float] | None = None, std: Sequence[float] | None = None):
        self.path = path
        self._session = _open(path)
        inputs = self._session.get_inputs()
        shape = [size if isinstance(size, int) and size > 0 else None for size in inputs[0].shape]
        kind = inputs[0].type.removeprefix("tensor(").removesuffix(")")
        if len(inputs) != 1 or len(shape) != 4 or not {shape[1], shape[3]} & {1, 3} or kind not in _TYPES:
            found = ", ".join(f"{entry.type} {entry.shape}" for entry in inputs)
            raise InputError(
                f"{path}: expected one float or uint8 input of shape (n, channels, height, width) or "
                f"(n, height, width, channels) with 1 or 3 channels, found {found}"
            )
        self._name, self._type, self._batch = inputs[0].name, _TYPES[kind], shape[0]
        self._channels_first = shape[1] in (1, 3)
        self._channels = shape[1] if self._channels_first else shape[3]
        height, width = shape[2:] if self._channels_first else shape[1:3]
        self.size = (height, width) if height and width else None
        self._mean = self._per_channel("mean", mean, 0)
        self._std = self._per_channel("std", std, 1)

    def metadata(self, key: str) -> Any:
        text = self._session.get_modelmeta().custom_metadata_map.get(key, "null")
        try:
            return json.loads(text)
        except ValueError:
            raise InputError(
                f"{self.path}: the metadata entry {key} must be JSON, found {text[:80]}"
            ) from None

    def _per_channel(self, key: str, given: Sequence[float] | None, default: float) -> np.ndarray:
        values = given or self.metadata(key)
        if values is not None and self._type is np.uint8:
            raise InputError(f"{self.path}: takes uint8 pixels, so {key} does not apply")
        array = np.asarray(default if values is None else values, np.float32).ravel()
        if len(array) not in (1, self._channels):
            raise InputError(
                f"{self.path}: takes {self._channels} channel(s), but {key} has {len(array)} values"
            )
        return array

    def __call__(self, images: np.ndarray) -> np.ndarray:
        """The network's first output for RGB images (n, height, width, 3)."""
        if self.size:
            images = np.stack([resize(image, self.size) for image in images])
        batch = to_grey(images)[..., None] if self._channels == 1 else images
        if self._type is not np.uint8:
            batch = (batch / np.float32(255) - self._mean) / self._std
        batch = np.ascontiguousarray(
            batch.transpose(0, 3, 1, 2) if self._channels_first else batch, self._type
        )
        step = self._batch or 16
        return np.concatenate(
            [self._run(batch[start : start + step]) for start in range(0, len(batch), step)]
        )

    def _run(self, batch: np.ndarray) -> np.ndarray:
        filled = np.resize(batch, (self._batch or len(batch), *batch.shape[1:]))
        try:
            return np.asarray(self._session.run(None, {self._name: filled})[0])[: len(batch)]
        except Exception as error:  # onnxruntime's errors share no base class.
            raise InputError(f"{self.path}: failed on an input of shape {filled.shape}: {error}") from error


def _open(path: str) -> Any:
    try:
        import onnxruntime
    except ImportError:
        raise InputError(f"{path}: ONNX networks need onnxruntime: pip install onnxruntime") from None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise InputError(f"{path}: not a usable ONNX network: {error}") from error
