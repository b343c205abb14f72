"""Any of scikit-learn's classifiers, in a form that a model file can hold."""

from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import get_tags

from eyechart.classify.base import ArrayClassifier, class_scores
from eyechart.classify.sklearn_names import sklearn_classifier
from eyechart.errors import InputError

_BY_CLASS = ("class_weight", "priors", "class_prior")


class SklearnClassifier(ArrayClassifier):
    """Keeps its training set, and fits the named classifier on it when first asked.

    The inner state of an arbitrary estimator cannot be saved without pickle, but its training set can.
    """

    def __init__(self, name: str, params: dict[str, Any] | None = None, random_state: int | None = None):
        self.name = name
        self.params = params
        self.random_state = random_state

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        self.points_, self.labels_ = X, labels
        self._fitted: Any = None

    def _support(self, X: np.ndarray) -> np.ndarray:
        try:
            if getattr(self, "_fitted", None) is None:
                self._fitted = self._estimator().fit(self.points_, self.labels_)
            return class_scores(self._fitted, X, np.arange(len(self.classes_)))
        except ValueError as error:
            raise InputError(f"{self.name}, trained on {len(self.labels_)} samples: {error}") from error

    def _estimator(self) -> Any:
        """A subset may lack classes, so parameters by class are cut down to those that it has."""
        params = dict(self.params or {})
        for key in (key for key in _BY_CLASS if isinstance(params.get(key), list)):
            values = np.array(params[key], float)[self.classes_]
            params[key] = dict(enumerate(values)) if key == "class_weight" else values / values.sum()
        estimator = sklearn_classifier(self.name, params)
        if estimator.get_params().get("random_state", 0) is None:
            estimator.set_params(random_state=self.random_state)
        if get_tags(estimator).input_tags.positive_only:  # Standardised features are often negative.
            return make_pipeline(MinMaxScaler(clip=True), estimator)
        return estimator
