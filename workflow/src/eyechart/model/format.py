"""The model file's format. docs/model-file.md describes it for other readers.

A record holds an object's attributes under their own names, unless `RENAMED` gives another key. A test pins
every key, so an attribute that is renamed in the code must be entered there.

A local model has a `locator` in place of its pipeline. The `estimator` of `adaptive` is unfitted, so it has
no learnt attributes.

To change a key, raise `VERSION`, keep reading the old format, and add a fixture to tests/fixtures.
"""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.classify.base import ArrayClassifier
from eyechart.classify.forest import Forest
from eyechart.classify.linear import LinearBayes, StiffLinear
from eyechart.classify.neighbours import NearestNeighbour, NearestNeighbours
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.sklearn_classifier import SklearnClassifier
from eyechart.classify.support_vectors import SupportVectors
from eyechart.classify.variant import Variant
from eyechart.core.blocks import Blocks
from eyechart.local.cell_network import CellNetwork
from eyechart.local.good_cells import GoodCells
from eyechart.local.locator import Locator
from eyechart.model.confidence import Confidence
from eyechart.model.novelty import Novelty
from eyechart.rectify.rule import Rule, Weights

VERSION = 3
RENAMED = {"confidence": "doubt"}  # The key in the file, by the name in the code.
_NOT_STORED = {"custom"}  # A file keeps only the names of the user's own features.

RECORDS: dict[str, type] = {
    "pipeline": Pipeline,
    "variant": Variant,
    "doubt": Confidence,
    "novelty": Novelty,
    "locator": Locator,
    "cell network": CellNetwork,
    "good cells": GoodCells,
    "blocks": Blocks,
    "rule": Rule,
    "weights": Weights,
    "adaptive": DegradationAdaptiveClassifier,
    "one class": ArrayClassifier,
    "lin": LinearBayes,
    "stiff-lin": StiffLinear,
    "nn": NearestNeighbour,
    "knn": NearestNeighbours,
    "svm": SupportVectors,
    "rf": Forest,
    "scikit-learn": SklearnClassifier,
}


def encode_record(value: Any, arrays: list[np.ndarray]) -> dict[str, Any]:
    """Return JSON for the value's arguments and for what it has learnt. Its arrays are added to `arrays`."""
    names = [*_arguments(type(value)), *filter(_is_learnt, vars(value))]
    return {RENAMED.get(name, name): _encode(getattr(value, name), arrays) for name in names}


def decode_record(
    content: Mapping[str, Any], kind: type, arrays: Mapping[str, np.ndarray], **more: Any
) -> Any:
    """Rebuild an object from its record. An argument that an earlier format lacks keeps its default."""
    keys = {RENAMED.get(name, name): name for name in _arguments(kind)}
    value = kind(**{keys[key]: _decode(content[key], arrays) for key in content.keys() & keys}, **more)
    for key in content.keys() - keys:
        if not _is_learnt(key):
            raise KeyError(key)
        setattr(value, key, _decode(content[key], arrays))
    return value


def _arguments(kind: type) -> list[str]:
    return [name for name in inspect.signature(kind).parameters if name not in _NOT_STORED]


def _is_learnt(name: str) -> bool:
    """By scikit-learn's convention, the attributes that fitting adds end in an underscore."""
    return name.endswith("_") and not name.startswith("_")


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """Every JSON object has one key, which says what it holds."""
    for name, kind in RECORDS.items():
        if type(value) is kind:
            return {name: encode_record(value, arrays)}
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"dict": value}
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, arrays: Mapping[str, np.ndarray]) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((name, content),) = value.items()
    if name in ("array", "dict"):
        return arrays[str(content)] if name == "array" else content
    return decode_record(content, RECORDS[name], arrays)
