"""Classifiers and backbones of timm and transformers, from the Hugging Face hub or a folder in its layout.

Only JSON and safetensors files are fetched and read, so neither a hub's code nor a pickle ever runs.
"""

import hashlib
import importlib.util
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from eyechart.backends.outputs import NO_CLASSIFIER
from eyechart.backends.preprocessing import Preprocessing
from eyechart.backends.processors import preprocessing_of
from eyechart.errors import InputError
from eyechart.io.filetypes import content_digest
from eyechart.settings.specs import HUB

_FILES = [
    "config.json",
    "preprocessor_config.json",
    "processor_config.json",
    "model.safetensors",
    "model.safetensors.index.json",
    "model-*.safetensors",
]
_OTHER_TASKS = re.compile(r"Detection|Segmentation|Depth|Keypoint|Pose")


class HubFolder:
    """The files of `hub:ORG/NAME`, `hub:ORG/NAME@REVISION` or a folder. Opening it imports no torch."""

    def __init__(self, spec: str):
        self.spec = spec
        libraries = ("torch", "timm", "transformers")
        if missing := [name for name in libraries if not importlib.util.find_spec(name)]:
            raise InputError(
                f'{spec}: needs {", ".join(missing)}: pip install ".[hub]" in eyechart\'s folder'
            )
        self.path = self._download(_FILES[:1]) if spec.startswith(HUB) else Path(spec)
        if not (self.path / "config.json").is_file():
            raise InputError(f"{spec}: has no config.json, so it is no model of timm or transformers")
        with self.blamed("cannot be loaded"):
            self._config = json.loads((self.path / "config.json").read_bytes())
            kinds = list(filter(_OTHER_TASKS.search, self._config.get("architectures") or ()))
        if kinds:
            raise InputError(f"{spec}: it is a {kinds[0]}, and {NO_CLASSIFIER}")
        self.path = self._download(_FILES) if spec.startswith(HUB) else self.path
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
            module = self._timm(backbone) if "architecture" in self._config else self._transformers(backbone)
            module = module.float() if backbone and not gpu else module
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
        if backbone and hasattr(module, "vision_model"):  # CLIP and its kin also have a tower for text.
            module = module.vision_model
            module.name_or_path = str(self.path)
        return module

    def _download(self, files: list[str]) -> Path:
        from huggingface_hub import snapshot_download

        name, _, revision = self.spec.removeprefix(HUB).partition("@")
        with self.blamed("cannot be downloaded"):
            return Path(snapshot_download(name, revision=revision or None, allow_patterns=files))

    @contextmanager
    def blamed(self, what: str) -> Iterator[None]:
        """Turn any error into an `InputError` that names the model and says `what` went wrong."""
        try:
            yield
        except Exception as error:  # The errors of the libraries share no base class.
            raise InputError(f"{self.spec}: {what}: {' '.join(str(error).split())[:400]}") from error
