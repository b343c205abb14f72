"""Finding one of scikit-learn's classifiers by name."""

from collections.abc import Mapping
from typing import Any

import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin

from eyechart.errors import InputError


def sklearn_classifier(path: str, params: Mapping[str, Any]) -> BaseEstimator:
    """Make a classifier from its public name, such as "sklearn.svm.LinearSVC". Nothing else is imported."""
    words = path.split(".")
    kind = None
    if len(words) == 3 and words[0] == "sklearn" and words[1] in sklearn.__all__:
        kind = getattr(getattr(sklearn, words[1]), words[2], None)
    if not (isinstance(kind, type) and issubclass(kind, ClassifierMixin)):
        raise InputError(f"{path} is not a scikit-learn classifier, such as sklearn.naive_bayes.GaussianNB")
    try:
        estimator: Any = kind(**params)
        estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    return estimator
