"""What the built-in classifiers share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

FLOATS = [np.float64, np.float32]


class ArrayClassifier(ClassifierMixin, BaseEstimator):
    """A classifier whose fitted state is plain arrays, so that a model file needs no pickle.

    Subclasses see classes as indices, and never fewer than two.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=FLOATS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) > 1:
            self._fit(X, labels)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return scores that sum to one. They rank the classes, but are not calibrated."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=FLOATS, reset=False)
        scores = self._support(X) if len(self.classes_) > 1 else np.ones((len(X), 1))
        return scores / scores.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        raise NotImplementedError

    def _support(self, X: np.ndarray) -> np.ndarray:
        """Return non-negative support for each class, (n, classes)."""
        raise NotImplementedError


def class_scores(estimator: Any, X: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Return any classifier's scores over `classes`, of which it may have seen only some."""
    scores = np.zeros((len(X), len(classes)))
    if hasattr(estimator, "predict_proba"):
        scores[:, np.searchsorted(classes, estimator.classes_)] = estimator.predict_proba(X)
    else:
        scores[np.arange(len(X)), np.searchsorted(classes, estimator.predict(X))] = 1
    return scores
