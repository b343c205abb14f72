"""Compute a built-in or custom feature, given by name, for any boxes of an image."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from eyechart.backends.backbone import open_backbone
from eyechart.backends.function import load_function
from eyechart.backends.network import Network
from eyechart.core.blocks import crop
from eyechart.core.pixels import with_channels
from eyechart.errors import InputError
from eyechart.features import CELLS, FEATURES
from eyechart.features.cell_structure import cells
from eyechart.settings.specs import Kind, kind_of

Custom = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class _Part:
    name: str
    colour: bool
    of_images: Callable[[np.ndarray], np.ndarray]
    of_boxes: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None

    def __call__(self, images: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        images = with_channels(images, self.colour)
        if self.of_boxes and len(boxes) > 1:
            return self.of_boxes(images, boxes)
        values = [np.asarray(self.of_images(crop(images, box))) for box in boxes]
        for value in values:
            if value.shape != (len(images), *values[0].shape[1:]) or value.dtype.kind not in "biuf":
                raise InputError(
                    f"the feature {self.name} must give (images, d) numbers, with one d for all sizes; "
                    f"it gave {value.dtype} {value.shape} for {len(images)} images"
                )
            if not np.isfinite(value).all():
                raise InputError(f"the feature {self.name} gave values that are not finite")
        return np.stack(values, axis=1).reshape(len(images), len(boxes), -1)


def _part(name: str, custom: Custom) -> _Part:
    if name in FEATURES:
        module, colour = importlib.import_module(FEATURES[name].module), FEATURES[name].colour
        return _Part(name, colour, getattr(module, name), getattr(module, f"{name}_of_boxes", None))
    spec = custom[name]["path"]
    if kind_of(spec) is Kind.FUNCTION:
        return _Part(name, custom[name].get("colour", False), load_function(spec))
    if kind_of(spec) is Kind.HUB:
        return _Part(name, True, open_backbone(custom[name]))
    network = Network(spec)
    normalisation = network.normalisation(custom[name].get("mean"), custom[name].get("std"))
    return _Part(name, True, partial(network, normalisation=normalisation))


def cell_extractor(name: str, custom: Custom) -> Callable[[np.ndarray], np.ndarray]:
    """Return what describes images as (n, rows, columns, d): the built-in feature, or a backbone's stages."""
    if name == CELLS:
        return cells
    backbone = open_backbone(custom[name])
    return lambda images: backbone.cells(with_channels(images, colour=True))


class Extractor:
    """A feature, or several joined as in "lbp+colour"."""

    def __init__(self, name: str, custom: Custom | None = None):
        self._parts = [_part(part, custom or {}) for part in name.split("+")]

    def __call__(self, images: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        """Describe the boxes of grey or RGB images, as float32 (images, boxes, d)."""
        return np.concatenate([part(images, boxes) for part in self._parts], axis=-1, dtype=np.float32)
