"""A pretrained network without its classifier, as a feature of whole pictures or of their cells."""

import copy
import functools
import io
import threading
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from eyechart.backends.hub import HubFolder
from eyechart.backends.module import Module
from eyechart.backends.normalisation import Normalisation
from eyechart.core.cells import grid_of
from eyechart.core.pixels import resize
from eyechart.errors import InputError
from eyechart.settings.specs import HUB

OPSET = 18  # Resizing with anti-aliasing needs this one.


class Backbone:
    """A backbone sees pictures at their own size where it can, so that the working size sets its cost."""

    def __init__(self, spec: str, device: str):
        self._folder = HubFolder(spec)
        self._module, stated = self._folder.load(threads=1, device=device, backbone=True)
        self.normalisation, self._own_shape = stated.normalisation or Normalisation(), stated.frame["shape"]
        self._readers: dict[tuple[Any, ...], tuple[Module, Sequence[int]]] = {}
        self._lock = threading.Lock()

    def __call__(self, images: np.ndarray) -> np.ndarray:
        """Turn RGB images (n, height, width, 3) into (n, d): the last layer, averaged over the picture."""
        return self._read(images, local=False)

    def cells(self, images: np.ndarray) -> np.ndarray:
        """Turn RGB images into (n, rows, columns, d): two stages from the middle of the network."""
        return self._read(images, local=True)

    def exported(self, shape: Sequence[int], local: bool) -> tuple[Any, Sequence[int]]:
        """Return the ONNX model for pictures of a shape, and the shape in which it takes them."""
        import onnx
        import torch

        (reader, taken), file = self._reader(shape, local), io.BytesIO()
        names: dict[str, Any] = {"input_names": ["planes"], "dynamic_axes": {"planes": {0: "n"}}}
        with self._folder.blamed("cannot be exported to ONNX"), warnings.catch_warnings(action="ignore"):
            example = (torch.zeros(2, reader.channels, *taken).to(next(self._module.parameters())),)
            torch.onnx.export(reader.module, example, file, **names, opset_version=OPSET, dynamo=False)
        return onnx.load_from_string(file.getvalue()), taken

    def _read(self, images: np.ndarray, local: bool) -> np.ndarray:
        reader, taken = self._reader(images.shape[1:3], local)
        batch = np.stack([resize(image, taken) for image in images])
        return reader(batch, self.normalisation).float().cpu().numpy()

    def _reader(self, shape: Sequence[int], local: bool) -> tuple[Module, Sequence[int]]:
        from eyechart.backends.layers import LastLayer, MiddleStages

        with self._lock:
            if (key := (*shape, local)) not in self._readers:
                taken = shape if self._takes(shape) else self._own_shape
                with self._folder.blamed("cannot serve as a backbone"):
                    layers = (
                        MiddleStages(self._module, taken, grid_of(shape))
                        if local
                        else LastLayer(self._module)
                    )
                reader, probe = (
                    Module(layers.eval(), self._folder.spec),
                    np.indices((1, *taken, 3)).sum(axis=0, dtype=np.uint8),
                )
                if not reader(probe, self.normalisation).allclose(
                    reader(probe, self.normalisation), atol=1e-3
                ):
                    raise InputError(
                        f"{self._folder.spec}: cannot serve as a backbone, as its features are random"
                    )
                self._readers[key] = reader, taken
            return self._readers[key]

    def _takes(self, shape: Sequence[int]) -> bool:
        """A copy is tried, since some networks change themselves to suit a size at which they then fail."""
        from eyechart.backends.layers import LastLayer

        trial = Module(LastLayer(copy.deepcopy(self._module)).eval(), self._folder.spec)
        try:
            trial(np.zeros((1, *shape, 3), np.uint8), self.normalisation)
        except InputError:
            return False
        return True


def open_backbone(feature: Mapping[str, Any]) -> Backbone:
    """The models of a run's folds share one copy."""
    spec = feature["path"]
    return _opened(
        spec, feature.get("device") or "auto", None if spec.startswith(HUB) else HubFolder(spec).revision
    )


@functools.lru_cache(maxsize=2)
def _opened(spec: str, device: str, revision: str | None) -> Backbone:
    """A folder's revision is part of the key, as its files may change."""
    return Backbone(spec, device)
