"""Classifiers by name."""

import importlib
from collections.abc import Mapping
from typing import Any

from sklearn.base import BaseEstimator

from eyechart.classify import CLASSIFIERS
from eyechart.classify.borrowed import Borrowed


def build_classifier(
    name: str, options: Mapping[str, Any] | None = None, seed: int = 0, positive: int | None = None
) -> BaseEstimator:
    """An unfitted classifier.

    `options` are a built-in classifier's parameters, or the `class` and `params` of one of scikit-learn's.
    """
    options = options or {}
    if name in CLASSIFIERS:
        estimator = estimator_class(name)(**options)
    else:
        estimator = Borrowed(options["class"], options.get("params"))
    wanted = {"random_state": seed, "positive": positive}
    present = estimator.get_params()
    return estimator.set_params(**{key: wanted[key] for key in wanted if present.get(key, 0) is None})


def estimator_class(name: str) -> type[BaseEstimator]:
    return getattr(importlib.import_module(CLASSIFIERS[name].module), CLASSIFIERS[name].estimator)
