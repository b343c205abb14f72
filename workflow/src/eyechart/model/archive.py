"""The model file: a NumPy archive of one JSON text and plain arrays. Loading runs no code from it."""

import json
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from eyechart import __version__
from eyechart.blocks import Blocks
from eyechart.classify import CLASSIFIERS
from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.classify.base import ArrayClassifier
from eyechart.classify.borrowed import Borrowed
from eyechart.classify.build import estimator_class
from eyechart.errors import InputError
from eyechart.extract.extractor import Custom
from eyechart.features import FEATURES
from eyechart.model.model import Model
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.rectify.rule import Rule, Weights
from eyechart.store import PathLike, write_arrays

FORMAT_VERSION = 1
MAX_BYTES = 8 * 2**30
_HEADER = "model"

# All that a file can name, besides the built-in classifiers. These names are part of the format.
_RECORDS = {"pipeline": Pipeline, "variant": Variant, "blocks": Blocks, "rule": Rule, "weights": Weights}
_ESTIMATORS = {
    "adaptive": DegradationAdaptiveClassifier,
    "one class": ArrayClassifier,
    "scikit-learn": Borrowed,
}


def save(model: Model, path: PathLike) -> None:
    arrays: list[np.ndarray] = []
    header = {
        "format": FORMAT_VERSION,
        "written_by": f"eyechart {__version__}",
        "features": {name: _version(name, model.custom) for name in model.feature.split("+")},
        "model": {
            key.name: _encode(getattr(model, key.name), arrays)
            for key in fields(model)
            if key.name != "custom"
        },
    }
    text = np.frombuffer(json.dumps(header, allow_nan=False).encode(), np.uint8)
    write_arrays(
        path, [(_HEADER, text), *((str(index), array) for index, array in enumerate(arrays))], compress=True
    )


def load(path: PathLike, custom: Custom | None = None) -> Model:
    """Open a model file. `custom` gives the user's own features that it needs, as in the config."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file")
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise InputError(f"it unpacks to over {MAX_BYTES >> 30} GB")
            header = json.loads(arrays[_HEADER].tobytes())
            _check_versions(header, custom or {})
            model = Model(
                **{key: _decode(value, arrays) for key, value in header["model"].items()}, custom=custom or {}
            )
        model.classify(np.zeros(model.shape, np.uint8))  # Whether the parts fit together.
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # Damage can surface as anything from a zlib.error to an IndexError.
        raise InputError(
            f"{path}: not an eyechart model, or a damaged one ({type(error).__name__}: {error})"
        ) from error
    return model


def _version(name: str, custom: Custom) -> int | str:
    """A built-in feature's version, or the file name and function of a user's."""
    return FEATURES[name].version if name in FEATURES else Path(custom[name]["path"]).name


def _check_versions(header: dict[str, Any], custom: Custom) -> None:
    if header["format"] > FORMAT_VERSION:
        raise InputError(
            f"written by {header['written_by']} in format {header['format']}, but this release reads formats "
            f"up to {FORMAT_VERSION}; upgrade eyechart"
        )
    for name, version in header["features"].items():
        if isinstance(version, str):
            if name not in custom:
                raise InputError(
                    f"needs your own feature {name!r} ({version}); give its definition with --config"
                )
        elif name not in FEATURES or FEATURES[name].version != version:
            raise InputError(
                f"needs version {version} of the feature {name}, which this release lacks; upgrade eyechart"
            )


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """JSON for a value. Every dict has one key, which says what it holds."""
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, list | tuple):
        return [_encode(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"dict": value}
    if not hasattr(value, "__dict__"):
        return value.item() if isinstance(value, np.generic) else value
    kinds = {kind: name for name, kind in (_RECORDS | _ESTIMATORS).items()}
    kinds_by_name = {classifier.estimator: name for name, classifier in CLASSIFIERS.items()}
    state = {key: _encode(item, arrays) for key, item in vars(value).items() if not key.startswith("_")}
    return {kinds.get(type(value)) or kinds_by_name[type(value).__name__]: state}


def _decode(value: Any, arrays: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind in ("array", "dict"):
        return arrays[str(content)] if kind == "array" else content
    state = {key: _decode(item, arrays) for key, item in content.items()}
    if kind in _RECORDS:
        return _RECORDS[kind](**state)
    fitted = {key: state.pop(key) for key in list(state) if key.endswith("_") and not key.startswith("_")}
    estimator = (_ESTIMATORS.get(kind) or estimator_class(kind))(**state)
    vars(estimator).update(fitted)
    return estimator
