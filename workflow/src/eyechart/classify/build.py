"""Classifiers by name."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any

from sklearn.base import BaseEstimator

from eyechart.classify import CLASSIFIERS
from eyechart.classify.sklearn_classifier import SklearnClassifier
from eyechart.core.truth import Truth
from eyechart.data.entries import composed
from eyechart.errors import InputError, nearest
from eyechart.settings.sections import Settings


def configured_classifier(name: str, settings: Settings, truth: Truth) -> BaseEstimator:
    section = getattr(settings, name, None) if name in CLASSIFIERS else settings.custom.classifiers[name]
    options = section.model_dump() if section else {}
    if isinstance(weights := options.get("params", {}).get("class_weight"), dict):
        options["params"]["class_weight"] = _by_index(weights, truth.classes, name)
    return build_classifier(name, options, settings.seed, truth.positive)


def _by_index(weights: Mapping[str, float], classes: Sequence[str], name: str) -> list[float]:
    """Users give weights by the names of their classes, and classifiers see indices."""
    named = {composed(str(key)): weight for key, weight in weights.items()}
    if unknown := sorted(named.keys() - set(classes)):
        raise InputError(
            f"{name}: class_weight names {unknown[0]!r}, which is no class. {nearest(unknown[0], classes)}"
        )
    return [named.get(label, 1) for label in classes]


def build_classifier(
    name: str, options: Mapping[str, Any] | None = None, seed: int = 0, positive: int | None = None
) -> BaseEstimator:
    """Make an unfitted classifier.

    `options` are a built-in classifier's parameters, or the `class` and `params` of one of scikit-learn's.
    """
    options = options or {}
    if name in CLASSIFIERS:
        module, kind, _ = CLASSIFIERS[name]
        estimator = getattr(importlib.import_module(module), kind)(**options)
    else:
        estimator = SklearnClassifier(options["class"], options.get("params"))
    defaults = {"random_state": seed, "positive": positive}
    params = estimator.get_params()
    return estimator.set_params(**{key: defaults[key] for key in defaults if params.get(key, 0) is None})
