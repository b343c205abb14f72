"""Classifiers by name."""

import importlib
from collections.abc import Mapping
from typing import Any

from sklearn.base import BaseEstimator

from eyechart.classify import CLASSIFIERS
from eyechart.classify.borrowed import Borrowed
from eyechart.core.settings import Settings


def configured_classifier(name: str, settings: Settings, positive: int | None) -> BaseEstimator:
    section = getattr(settings, name, None) if name in CLASSIFIERS else settings.custom.classifiers[name]
    return build_classifier(name, section.model_dump() if section else None, settings.seed, positive)


def build_classifier(
    name: str, options: Mapping[str, Any] | None = None, seed: int = 0, positive: int | None = None
) -> BaseEstimator:
    """An unfitted classifier.

    `options` are a built-in classifier's parameters, or the `class` and `params` of one of scikit-learn's.
    """
    options = options or {}
    if name in CLASSIFIERS:
        module, kind, _ = CLASSIFIERS[name]
        estimator = getattr(importlib.import_module(module), kind)(**options)
    else:
        estimator = Borrowed(options["class"], options.get("params"))
    wanted = {"random_state": seed, "positive": positive}
    present = estimator.get_params()
    return estimator.set_params(**{key: wanted[key] for key in wanted if present.get(key, 0) is None})
