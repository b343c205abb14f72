"""Running an ONNX network on uint8 images."""

import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eyechart.backends.metadata import Metadata
from eyechart.backends.normalisation import Normalisation
from eyechart.core.pixels import resize
from eyechart.errors import InputError

_TYPES = {"float": np.float32, "double": np.float64, "float16": np.float16, "uint8": np.uint8}
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


class Inlet(NamedTuple):
    """The form in which a network takes its images."""

    name: str
    type: Any
    channels_first: bool
    batch: int | None  # Its fixed size, if it has one.
    unbatched: bool  # Whether it takes one image, without an axis for the batch.

    def parts(self, batch: np.ndarray, step: int) -> Iterator[np.ndarray]:
        """Split a batch into parts of the fixed size, filling up the last, or else into parts of `step`."""
        for start in range(0, len(batch), self.batch or step):
            part = batch[start : start + (self.batch or step)]
            yield part if self.batch in (None, len(part)) else np.resize(part, (self.batch, *part.shape[1:]))

    def given(self, part: np.ndarray) -> dict[str, np.ndarray]:
        """The inputs that onnxruntime takes for one part of a batch."""
        return {self.name: part[0] if self.unbatched else part}


class Network:
    """A network with one image input, of 1 or 3 channels, first or last."""

    def __init__(self, path: str, threads: int = 1, device: str = "cpu"):
        self.path = path
        self._session = _open(path, threads, device)
        self.metadata = Metadata(path, self._session.get_modelmeta().custom_metadata_map)
        provider = self._session.get_providers()[0].removesuffix("ExecutionProvider")
        self.device = "CPU" if provider == "CPU" else f"GPU ({provider})"
        if device == "gpu" and provider == "CPU":
            raise InputError(
                f"{path}: model.device is gpu, but onnxruntime has none; install onnxruntime-gpu"
            )
        self._read_input()

    def _read_input(self) -> None:
        inputs = self._session.get_inputs()
        kind = inputs[0].type.removeprefix("tensor(").removesuffix(")")
        unbatched = len(inputs[0].shape) == 3
        axes = [1] * unbatched + list(inputs[0].shape)
        shape = [size if isinstance(size, int) and size > 0 else None for size in axes]
        is_image = len(shape) == 4 and {shape[1], shape[3]} & {1, 3, None}
        if len(inputs) != 1 or not is_image or kind not in _TYPES:
            actual = ", ".join(f"{entry.type} {entry.shape}" for entry in inputs)
            raise InputError(
                f"{self.path}: expected one float or uint8 input of shape (n, channels, height, width) or "
                f"(n, height, width, channels) with 1 or 3 channels, found {actual}"
            )
        named_last = shape[3] is None and (shape[1] is not None or str(axes[3]).casefold().startswith("c"))
        first = shape[1] in (1, 3) or not (shape[3] in (1, 3) or named_last)
        self.inlet = Inlet(inputs[0].name, _TYPES[kind], first, shape[0], unbatched)
        self.channels = shape[1 if first else 3] or 3
        height, width = shape[2:] if first else shape[1:3]
        self.size = (height, width) if height and width else None

    @property
    def takes_pixels(self) -> bool:
        """Whether the input is uint8, which is never normalised."""
        return self.inlet.type is np.uint8

    def normalisation(
        self, mean: list[float] | None = None, std: list[float] | None = None, bgr: bool | None = None
    ) -> Normalisation:
        """The normalisation from the arguments, or else from the file, or else the range 0 to 1."""
        if self.takes_pixels and (mean or std):
            raise InputError(f"{self.path}: takes uint8 pixels, so mean and std do not apply")
        normalisation = (self.metadata.normalisation or Normalisation()).overlaid(mean, std, bgr)
        normalisation.require_fit(self.channels, self.path)
        return normalisation

    def batch(self, images: np.ndarray, normalisation: Normalisation) -> np.ndarray:
        """Convert RGB images (n, height, width, 3) to the network's size, range, type and order of axes."""
        if self.size and self.size != images.shape[1:3]:
            images = np.stack([resize(image, self.size) for image in images])
        convert = normalisation.planes if self.takes_pixels else normalisation
        batch = convert(images, self.channels)
        batch = batch if self.inlet.channels_first else batch.transpose(0, 2, 3, 1)
        return np.ascontiguousarray(batch, self.inlet.type)

    def __call__(self, images: np.ndarray, normalisation: Normalisation) -> np.ndarray:
        """The network's first output, flattened."""
        parts = self.inlet.parts(self.batch(images, normalisation), len(images))
        return np.concatenate([self._run(part) for part in parts])[: len(images)]

    def _run(self, part: np.ndarray) -> np.ndarray:
        try:
            output = np.asarray(self._session.run(None, self.inlet.given(part))[0])
        except Exception as error:  # onnxruntime's errors share no base class.
            raise InputError(f"{self.path}: failed on an input of shape {part.shape}: {error}") from error
        if len(part) > 1 and output.shape[:1] != part.shape[:1]:  # One image may lack the axis.
            raise InputError(f"{self.path}: gave an output of shape {output.shape} for {len(part)} images")
        return output.reshape(len(part), -1)


def weight_files(path: Path) -> set[Path]:
    """The files in which a network keeps weights outside itself."""
    onnx = _library("onnx", str(path))

    def locations(message: Any) -> Iterator[str]:
        if isinstance(message, onnx.TensorProto):
            yield from (entry.value for entry in message.external_data if entry.key == "location")
            return
        for field, value in message.ListFields():
            for part in ([value] if hasattr(value, "ListFields") else value) if field.message_type else ():
                yield from locations(part)

    try:
        files = {path.parent / name for name in locations(onnx.load(path, load_external_data=False))}
    except Exception as error:
        raise InputError(f"{path}: not a usable ONNX network: {error}") from error
    if missing := sorted(file.name for file in files if not file.is_file()):
        raise InputError(f"{path}: its weights are in {missing[0]}, which is not beside it")
    return files


def _open(path: str, threads: int, device: str) -> Any:
    onnxruntime = _library("onnxruntime", path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Spinning only wastes time.
    options.log_severity_level = 4
    gpus = [name for name in _GPUS if device != "cpu" and name in onnxruntime.get_available_providers()]
    try:
        return onnxruntime.InferenceSession(path, options, providers=[*gpus, "CPUExecutionProvider"])
    except Exception as error:
        raise InputError(f"{path}: not a usable ONNX network: {error}") from error


def _library(name: str, path: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(f"{path}: ONNX networks need {name}: pip install onnxruntime onnx") from None
