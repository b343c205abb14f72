"""Classifiers and backbones of timm and transformers, from the Hugging Face hub or a folder in its layout.

Only JSON and safetensors files are fetched and read, so neither a hub's code nor a pickle ever runs.
"""

import hashlib
import importlib.util
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from eyechart.backends.normalisation import Normalisation
from eyechart.errors import InputError
from eyechart.io.filetypes import content_digest
from eyechart.settings.specs import HUB

_FILES = [
    "config.json",
    "preprocessor_config.json",
    "model.safetensors",
    "model.safetensors.index.json",
    "model-*.safetensors",
]


class Preprocessing(NamedTuple):
    """How a model is meant to be used, as far as it says."""

    classes: list[str] | None = None
    frame: dict[str, Any] | None = None  # Fields of a `Frame`.
    normalisation: Normalisation = Normalisation()


class HubFolder:
    """The files of `hub:ORG/NAME`, `hub:ORG/NAME@REVISION` or a folder. Opening it imports no torch."""

    def __init__(self, spec: str):
        self.spec = spec
        libraries = ("torch", "timm", "transformers")
        if missing := [name for name in libraries if not importlib.util.find_spec(name)]:
            raise InputError(
                f'{spec}: needs {", ".join(missing)}: pip install ".[hub]" in eyechart\'s folder'
            )
        self.path = self._download() if spec.startswith(HUB) else Path(spec)
        if not (self.path / "config.json").is_file():
            raise InputError(f"{spec}: has no config.json, so it is no model of timm or transformers")
        if not [*self.path.glob("model.safetensors*")]:
            raise InputError(
                f"{spec}: has no model.safetensors. Other weights are pickles, and are never loaded"
            )

    @cached_property
    def revision(self) -> str:
        """The hub's commit, or a digest of the folder's files."""
        if self.spec.startswith(HUB):
            return self.path.name
        files = sorted(path for pattern in _FILES for path in self.path.glob(pattern))
        return f"sha256:{hashlib.sha256(''.join(map(content_digest, files)).encode()).hexdigest()}"

    def load(self, threads: int, device: str, backbone: bool = False) -> tuple[Any, Preprocessing]:
        import torch

        torch.set_num_threads(threads)
        gpu = torch.accelerator.current_accelerator(check_available=True) if device != "cpu" else None
        if device == "gpu" and gpu is None:
            raise InputError(f"{self.spec}: model.device is gpu, but torch has none")
        with self.blamed("cannot be loaded"):
            config = json.loads((self.path / "config.json").read_bytes())
            module = self._timm(backbone) if "architecture" in config else self._transformers(backbone)
            return module.eval().to(gpu or "cpu"), preprocessing_of(module)

    def _timm(self, backbone: bool) -> Any:
        import timm
        import torch

        if not (self.path / "model.safetensors").is_file():  # timm would look for a pickle next.
            raise FileNotFoundError("timm needs its weights in one model.safetensors")
        module = timm.create_model(f"local-dir:{self.path}", pretrained=True)
        if backbone:
            module.reset_classifier(0)
        elif not module.num_classes:
            raise ValueError("it is a backbone without a classifier")
        return module.to(memory_format=torch.channels_last)

    def _transformers(self, backbone: bool) -> Any:
        import transformers

        kind = transformers.AutoModel if backbone else transformers.AutoModelForImageClassification
        module, loading = kind.from_pretrained(
            self.path, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        missing = [key for key in loading["missing_keys"] if not (backbone and key.startswith("pooler."))]
        if missing:  # They would be filled with random values.
            raise ValueError(f"it has no weights for {min(missing)}. A backbone goes to --features")
        return module

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download

        name, _, revision = self.spec.removeprefix(HUB).partition("@")
        with self.blamed("cannot be downloaded"):
            return Path(snapshot_download(name, revision=revision or None, allow_patterns=_FILES))

    @contextmanager
    def blamed(self, what: str) -> Iterator[None]:
        """Turn any error into an `InputError` that names the model and says `what` went wrong."""
        try:
            yield
        except Exception as error:  # The errors of the libraries share no base class.
            raise InputError(f"{self.spec}: {what}: {' '.join(str(error).split())[:400]}") from error


def preprocessing_of(module: Any) -> Preprocessing:
    """The class names and the preprocessing of a module of timm or transformers."""
    if config := getattr(module, "pretrained_cfg", None):
        return _of_timm(config)
    labels = getattr(getattr(module, "config", None), "id2label", None)
    if not labels:
        return Preprocessing()
    names = [labels[index] for index in sorted(labels)]
    classes = None if all(name.startswith("LABEL_") for name in names) else names
    if not module.name_or_path:
        return Preprocessing(classes)
    return Preprocessing(classes, *_of_processor(module.name_or_path))


def _of_timm(config: dict[str, Any]) -> Preprocessing:
    frame = {
        "framing": {"center": "centre", "squash": "resize"}[config.get("crop_mode") or "center"],
        "shape": config["input_size"][1:],
        "crop": config.get("crop_pct") or 0.875,
        "interpolation": config.get("interpolation") or "bicubic",
    }
    return Preprocessing(config.get("label_names"), frame, Normalisation(config["mean"], config["std"]))


def _of_processor(name: str) -> tuple[dict[str, Any], Normalisation]:
    """Read the normalisation off three plain pictures, since each family of models stores it differently."""
    from transformers import AutoImageProcessor

    processor = AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
    plain = [Image.new("RGB", (64, 64), colour) for colour in ("black", "white", "red")]
    batch = np.asarray(processor(plain, return_tensors="pt")["pixel_values"], float)
    black, white, red = batch[:, :, batch.shape[2] // 2, batch.shape[3] // 2]
    mean, std = black / (black - white), 1 / (white - black)
    normalisation = Normalisation(mean.tolist(), std.tolist(), bgr=bool(red[0] == black[0]))

    shorter, height = (processor.size.get(key) for key in ("shortest_edge", "height"))
    share = getattr(processor, "crop_pct", None)
    warped = share and (shorter or 0) >= 384  # This is ConvNeXt's rule, and ResNets share it.
    frame = {
        "framing": "centre" if shorter and not warped else "resize",
        "shape": batch.shape[2:],
        "crop": 1 if warped else share or batch.shape[2] / (shorter or height),
        "interpolation": Image.Resampling(int(processor.resample)).name.lower(),
    }
    return frame, normalisation
