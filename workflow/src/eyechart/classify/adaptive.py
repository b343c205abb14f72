"""Degradation-adaptive classification (Gadermayr and Uhl, 2014), around any classifier."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eyechart.classify.base import FLOATS, ArrayClassifier, class_scores

EPSILON = 1e-5
MIN_SAMPLES = 5


def learn_knots(values: np.ndarray, binning: str) -> np.ndarray:
    """Return what `position` needs of a measure's training values: their range, or their quantiles."""
    shares = [0, 1] if binning == "width" else np.arange(1, 1000) / 1000
    return np.quantile(values.astype(float), shares, axis=0)


def position(values: np.ndarray, knots: np.ndarray, binning: str) -> np.ndarray:
    """Scale one measure to [0, 1), by equations 1 and 4 or by its rank among the training values."""
    if binning == "count":
        return np.searchsorted(knots, values, side="right") / (len(knots) + 1)
    low, high = knots
    return np.clip((values.astype(float) - low) / (high - low + EPSILON), 0, 1 - EPSILON)


class DegradationAdaptiveClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Classifies each sample with a copy of `estimator` that was trained on similarly degraded ones.

    Parameters
    ----------
    estimator : any classifier. It sees the features alone.
    bins : C, the number of subsets per measure. With 1, this is `estimator`.
    overlap : d, how far a training subset reaches into its neighbours, in bins.
    binning : "width" for the paper's bins of equal width, "count" for bins of equal count.
    measures : how many of the last columns of X are degradation measures. Several make a grid of subsets.
    min_samples : a smaller subset, or an empty one, is served by a copy trained on everything.

    Raises
    ------
    ValueError : from `fit`, if a parameter is out of range, or if X has no column besides the measures.

    Notes
    -----
    A subset that holds one class predicts that class.

    Examples
    --------
    Here the feature changes its meaning with the measure in the last column, which no single line can fit.

    >>> import numpy as np
    >>> from sklearn.linear_model import LogisticRegression
    >>> from eyechart.classify.adaptive import DegradationAdaptiveClassifier
    >>> X = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    >>> y = X[:, 0] * X[:, 1] > 0
    >>> adaptive = DegradationAdaptiveClassifier(LogisticRegression(), bins=2, overlap=0).fit(X, y)
    >>> adaptive.predict([[0.8, 0.8], [0.8, -0.8]]).tolist()
    [True, False]
    """

    def __init__(
        self,
        estimator: Any,
        bins: int = 5,
        overlap: float = 0.5,
        binning: str = "count",
        measures: int = 1,
        min_samples: int = MIN_SAMPLES,
    ):
        self.estimator = estimator
        self.bins = bins
        self.overlap = overlap
        self.binning = binning
        self.measures = measures
        self.min_samples = min_samples

    def fit(self, X: Any, y: Any) -> Self:
        if self.bins < 1 or self.measures < 1 or self.overlap < 0 or self.binning not in ("width", "count"):
            raise ValueError("need bins >= 1, measures >= 1, overlap >= 0, and binning 'width' or 'count'")
        X, y = validate_data(self, X, y, dtype=FLOATS, ensure_min_features=self.measures + 1)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        self.knots_ = learn_knots(X[:, -self.measures :], self.binning)
        features, places = self._split(X)
        self.estimators_: list[Any] = []
        routes, known = [], dict[bytes, int]()
        for cell in np.ndindex((self.bins,) * self.measures):
            offsets = places - cell
            members = ((offsets >= -self.overlap) & (offsets < 1 + self.overlap)).all(axis=1)
            if members.sum() < max(self.min_samples, 1):
                members[:] = True
            routes.append(known.setdefault(members.tobytes(), len(known)))
            if len(known) > len(self.estimators_):
                self.estimators_.append(self._fit_subset(features[members], y[members]))
        self.routes_ = np.array(routes)
        return self

    def predict(self, X: Any) -> np.ndarray:
        groups = list(self._route(X))
        predicted = np.empty(len(groups[0][1]), self.classes_.dtype)
        for estimator, rows, features in groups:
            predicted[rows] = estimator.predict(features)
        return predicted

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the scores from each sample's subset. They are 0 or 1 where `estimator` gives none."""
        groups = list(self._route(X))
        scores = np.empty((len(groups[0][1]), len(self.classes_)))
        for estimator, rows, features in groups:
            scores[rows] = class_scores(estimator, features, self.classes_)
        return scores

    def _fit_subset(self, X: np.ndarray, y: np.ndarray) -> Any:
        return (ArrayClassifier() if (y == y[0]).all() else clone(self.estimator)).fit(X, y)

    def _split(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the features, and each sample's place among the bins of each measure."""
        columns = zip(X[:, -self.measures :].T, self.knots_.T, strict=True)
        places = np.column_stack([position(values, knots, self.binning) for values, knots in columns])
        return X[:, : -self.measures], places * self.bins

    def _route(self, X: Any) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        check_is_fitted(self)
        features, places = self._split(validate_data(self, X, dtype=FLOATS, reset=False))
        routes = self.routes_[np.ravel_multi_index(tuple(places.astype(int).T), (self.bins,) * self.measures)]
        for route in np.unique(routes):
            yield self.estimators_[route], routes == route, features[routes == route]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On generic data, it loses the last column as a feature.
        return tags
