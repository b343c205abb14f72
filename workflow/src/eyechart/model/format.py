"""The model file's format, spelt out. docs/model-file.md describes it for other readers.

Every text in quotes to the left of a colon is part of the format, and never changes. What stands to the right
is the name that the code has for it today.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from eyechart.blocks import Blocks
from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.classify.base import ArrayClassifier
from eyechart.classify.borrowed import Borrowed
from eyechart.classify.forest import Forest
from eyechart.classify.linear import LinearBayes, StiffLinear
from eyechart.classify.neighbours import NearestNeighbour, NearestNeighbours
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.support_vectors import SupportVectors
from eyechart.classify.variant import Variant
from eyechart.model.doubt import Doubt
from eyechart.model.model import Model
from eyechart.model.novelty import Novelty
from eyechart.rectify.rule import Rule, Weights

VERSION = 3


class Record(NamedTuple):
    kind: type
    given: Mapping[str, str]  # The arguments that make it.
    learnt: Mapping[str, str] = {}  # The attributes that fitting adds. An estimator may lack any of them.


_FITTED = {"n_features_in_": "n_features_in_", "classes_": "classes_"}
_LINEAR = _FITTED | {"centre_": "centre_", "weights_": "weights_", "offsets_": "offsets_"}
_TRAINING_SET = _FITTED | {"points_": "points_", "labels_": "labels_"}

# fmt: off
MODEL = Record(Model, {
    "classes": "classes", "positive": "positive", "framing": "framing", "shape": "shape", "colour": "colour",
    "white": "white", "feature": "feature", "pipeline": "pipeline", "blocks": "blocks", "rule": "rule",
    "measure_range": "measure_range", "black": "black", "doubt": "doubt",
})
RECORDS = {
    "pipeline": Record(Pipeline, {
        "variant": "variant", "mean": "mean", "spread": "spread", "classifier": "classifier",
        "block_classifier": "block_classifier",
    }),
    "variant": Record(Variant, {
        "measures": "measures", "binning": "binning", "bins": "bins", "overlap": "overlap",
        "on_blocks": "on_blocks",
    }),
    "doubt": Record(Doubt, {
        "novelty": "novelty", "limit": "limit", "weights": "weights", "offset": "offset",
    }),
    "novelty": Record(Novelty, {"mean": "mean", "whiteners": "whiteners", "centres": "centres"}),
    "blocks": Record(Blocks, {"grid": "grid", "masks": "masks"}),
    "rule": Record(Rule, {"t1": "t1", "t2": "t2", "weights": "weights"}),
    "weights": Record(Weights, {"separation": "separation", "occlusion": "occlusion"}),
    "adaptive": Record(DegradationAdaptiveClassifier, {
        "estimator": "estimator", "bins": "bins", "overlap": "overlap", "binning": "binning",
        "measures": "measures", "min_samples": "min_samples",
    }, _FITTED | {"knots_": "knots_", "estimators_": "estimators_", "routes_": "routes_"}),
    "one class": Record(ArrayClassifier, {}, _FITTED),
    "lin": Record(LinearBayes, {}, _LINEAR),
    "stiff-lin": Record(StiffLinear, {}, _LINEAR),
    "nn": Record(NearestNeighbour, {}, _TRAINING_SET),
    "knn": Record(NearestNeighbours, {}, _TRAINING_SET),
    "svm": Record(SupportVectors, {
        "cost": "cost", "miss_cost": "miss_cost", "positive": "positive",
    }, _FITTED | {
        "gamma_": "gamma_", "vectors_": "vectors_", "counts_": "counts_", "coefficients_": "coefficients_",
        "offsets_": "offsets_",
    }),
    "rf": Record(Forest, {"trees": "trees", "random_state": "random_state"}, _FITTED | {
        "roots_": "roots_", "children_": "children_", "features_": "features_", "thresholds_": "thresholds_",
        "shares_": "shares_",
    }),
    "scikit-learn": Record(
        Borrowed, {"name": "name", "params": "params", "random_state": "random_state"}, _TRAINING_SET
    ),
}
# fmt: on


def migrated(model: Mapping[str, Any]) -> Mapping[str, Any]:
    """The record `model` of an earlier format, as today's would hold it."""
    return {"black": 0, "doubt": None, **model}


def encode_record(value: Any, record: Record, arrays: list[np.ndarray]) -> dict[str, Any]:
    """JSON for the value. Its arrays are added to `arrays`, and named by their place there."""
    present = {**record.given, **{key: name for key, name in record.learnt.items() if hasattr(value, name)}}
    return {key: _encode(getattr(value, name), arrays) for key, name in present.items()}


def decode_record(
    content: Mapping[str, Any], record: Record, arrays: Mapping[str, np.ndarray], **more: Any
) -> Any:
    value = record.kind(**{name: _decode(content[key], arrays) for key, name in record.given.items()}, **more)
    for key in content.keys() - record.given.keys():
        setattr(value, record.learnt[key], _decode(content[key], arrays))
    return value


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """Every JSON object has one key, which says what it holds."""
    for name, record in RECORDS.items():
        if type(value) is record.kind:
            return {name: encode_record(value, record, arrays)}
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
