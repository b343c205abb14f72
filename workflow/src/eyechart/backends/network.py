"""Running an ONNX network on uint8 images."""

import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from eyechart.backends.inlet import Inlet
from eyechart.backends.metadata import Metadata
from eyechart.backends.normalisation import Normalisation
from eyechart.core.pixels import resize
from eyechart.errors import InputError

_TYPES = {"float": np.float32, "double": np.float64, "float16": np.float16, "uint8": np.uint8}
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")
_NO_GPU_PACKAGE = (
    "this onnxruntime has no provider for one. Its packages for the processor and the GPU conflict, so run "
    'pip uninstall onnxruntime onnxruntime-gpu, and then pip install "onnxruntime-gpu[cuda,cudnn]"'
)
_NO_GPU_LIBRARIES = (
    "{} did not start. The driver, or the CUDA and cuDNN libraries, may be missing or of another major "
    "version. "
    'pip install "onnxruntime-gpu[cuda,cudnn]" brings the libraries'
)


class Network:
    """A network with one image input, of 1 or 3 channels, first or last."""

    def __init__(self, path: str, threads: int = 1, device: str = "cpu"):
        self.path = path
        self._session, gpus = _open(path, threads, device)
        self.metadata = Metadata(path, self._session.get_modelmeta().custom_metadata_map)
        self.providers: list[str] = self._session.get_providers()
        provider = self.providers[0].removesuffix("ExecutionProvider")
        self.device = "CPU" if provider == "CPU" else f"GPU ({provider})"
        cause = _NO_GPU_LIBRARIES.format(gpus[0]) if gpus else _NO_GPU_PACKAGE
        if device == "gpu" and provider == "CPU":
            raise InputError(f"{path}: model.device is gpu, but {cause}. It would use {self.providers[0]}.")
        self.gpu_trouble = cause if gpus and provider == "CPU" else None
        self.inlet = self._read_input()
        self.channels, self.size = self.inlet.channels, self.inlet.size

    def _read_input(self) -> Inlet:
        inputs = self._session.get_inputs()
        kind = _TYPES.get(inputs[0].type.removeprefix("tensor(").removesuffix(")"))
        if len(inputs) == 1 and kind and (inlet := Inlet.of(inputs[0].name, kind, inputs[0].shape)):
            return inlet
        actual = ", ".join(f"{entry.type} {entry.shape}" for entry in inputs)
        raise InputError(
            f"{self.path}: expected one float or uint8 input of shape (n, channels, height, width) or "
            f"(n, height, width, channels) with 1 or 3 channels, found {actual}"
        )

    @property
    def takes_pixels(self) -> bool:
        """Whether the input is uint8, which is never normalised."""
        return self.inlet.type is np.uint8

    def normalisation(
        self,
        mean: list[float] | None = None,
        std: list[float] | None = None,
        bgr: bool | None = None,
        stated: Normalisation | None = None,
    ) -> Normalisation:
        """The normalisation from the arguments, or else from the file, or else the range 0 to 1."""
        if self.takes_pixels and (mean or std):
            raise InputError(f"{self.path}: takes uint8 pixels, so mean and std do not apply")
        normalisation = (stated or self.metadata.normalisation or Normalisation()).overlaid(mean, std, bgr)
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
        return next(iter(self.run(self.batch(images, normalisation)).values())).reshape(len(images), -1)

    def run(self, batch: np.ndarray) -> dict[str, np.ndarray]:
        """Return by name the outputs that have an entry for each image, given the network's own input."""
        parts = [
            self._run(part)
            for part in self.inlet.parts(batch.astype(self.inlet.type, copy=False), len(batch))
        ]
        return {name: np.concatenate([part[name] for part in parts])[: len(batch)] for name in parts[0]}

    def _run(self, part: np.ndarray) -> dict[str, np.ndarray]:
        try:
            values = self._session.run(None, self.inlet.given(part))
        except Exception as error:  # onnxruntime's errors share no base class.
            raise InputError(f"{self.path}: failed on an input of shape {part.shape}: {error}") from error
        outputs = {}
        for name, value in zip(self.output_names, map(np.asarray, values), strict=True):
            if value.shape[:1] == part.shape[:1] or len(part) == 1:  # One image may lack the axis.
                outputs[name] = value if value.shape[:1] == part.shape[:1] else value[None]
        if not outputs:
            raise InputError(
                f"{self.path}: gave an output of shape {np.shape(values[0])} for {len(part)} images"
            )
        return outputs

    @property
    def output_names(self) -> list[str]:
        return [each.name for each in self._session.get_outputs()]

    def scales(self) -> dict[str, tuple[float, float]]:
        """Return the scale and the zero point of each output that the graph quantises."""
        if not any("int8" in each.type for each in self._session.get_outputs()):
            return {}
        onnx = _library("onnx", self.path)
        graph, scales = onnx.load(self.path).graph, {}
        constants = {each.name: each for each in graph.initializer}
        constants |= {
            node.output[0]: node.attribute[0].t for node in graph.node if node.op_type == "Constant"
        }
        for node in graph.node:
            names = [name for name in node.input[1:3] if name]
            if (
                node.op_type == "QuantizeLinear"
                and node.output[0] in self.output_names
                and {*names} <= {*constants}
            ):
                scale, zero, *_ = [
                    *(onnx.numpy_helper.to_array(constants[name]).astype(float) for name in names),
                    0,
                ]
                scales[node.output[0]] = scale, zero
        return scales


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


def _open(path: str, threads: int, device: str) -> tuple[Any, list[str]]:
    """Return the session, and the providers for a GPU that it was asked to use."""
    onnxruntime = _library("onnxruntime", path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Spinning only wastes time.
    options.log_severity_level = 4
    gpus = [name for name in _GPUS if device != "cpu" and name in onnxruntime.get_available_providers()]
    if _GPUS[0] in gpus:
        onnxruntime.preload_dlls()  # This finds the CUDA libraries that pip has installed.
    try:
        return onnxruntime.InferenceSession(path, options, providers=[*gpus, "CPUExecutionProvider"]), gpus
    except Exception as error:
        raise InputError(f"{path}: not a usable ONNX network: {error}") from error


def _library(name: str, path: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(f"{path}: ONNX networks need {name}: pip install onnxruntime onnx") from None
