"""The tuned rectifier as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from eyechart.core.blocks import Blocks
from eyechart.core.folds import deal
from eyechart.core.predictions import ABSENT
from eyechart.core.truth import Truth
from eyechart.rectify.rule import rectify
from eyechart.rectify.tuning import tune


class TunedRectifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):
    """Lets blocks overrule `estimator`, but only where inner folds show that this clearly helps.

    X is (images, views, d): the features of each whole image, then of its blocks. X of (images, d) has no
    blocks, and nothing is overruled.

    Parameters
    ----------
    estimator : any classifier.
    blocks : the layout of the views; by default four quadrants, then four halves.
    positive : the positive one of two classes, or None to give each class its own rho.
    train_on_blocks : whether a second copy of `estimator`, trained on blocks, casts their votes.
    folds : the number of folds of the inner cross-validation.
    random_state : the seed that assigns the images to those folds.

    Attributes
    ----------
    rule_ : the learnt weights and thresholds, or None where the labels are left alone.

    Raises
    ------
    ValueError : from `fit`, if `positive` is not one of exactly two classes. From `fit` and `predict`, if the
        views of X do not match `blocks`.

    Examples
    --------
    Here the whole image and its eight blocks each give a noisy hint of the label, so the blocks help.

    >>> import numpy as np
    >>> from sklearn.linear_model import LogisticRegression
    >>> from eyechart.rectify.estimator import TunedRectifier
    >>> y = np.arange(200) % 2
    >>> X = np.random.default_rng(0).normal(y[:, None, None], size=(200, 9, 2))
    >>> rectifier = TunedRectifier(LogisticRegression(), positive=1).fit(X, y)
    >>> rectifier.rule_ is not None
    True
    >>> rectifier.predict(X[:4]).tolist()
    [0, 1, 0, 1]
    """

    def __init__(
        self,
        estimator: Any,
        blocks: Blocks | None = None,
        positive: Any = None,
        train_on_blocks: bool = False,
        folds: int = 5,
        random_state: int = 0,
    ):
        self.estimator = estimator
        self.blocks = blocks
        self.positive = positive
        self.train_on_blocks = train_on_blocks
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Tune the rule and train. `groups` keeps the images of one source on one side of every split."""
        X, y = validate_data(self, X, y, allow_nd=True)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.blocks_ = self.blocks or Blocks()
        if self.positive is not None and (len(self.classes_) != 2 or self.positive not in self.classes_):
            raise ValueError(f"positive={self.positive!r} must be one of exactly two classes")
        self.positive_ = None if self.positive is None else list(self.classes_).index(self.positive)
        views = self._views(X)
        self.rule_ = None
        if views.shape[1] > 1:
            sources = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
            truth = Truth(labels, sources, tuple(self.classes_), self.positive_)
            fold_of = deal(truth, self.folds, self.random_state)
            votes = np.full(views.shape[:2], ABSENT)
            for held in (fold_of == fold for fold in np.unique(fold_of)):
                votes[held] = self._votes(self._train(views[~held], y[~held]), views[held])
            self.rule_ = tune(votes[:, None], truth, self.blocks_)
        self.estimators_ = self._train(views, y)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        views = self._views(validate_data(self, X, allow_nd=True, reset=False))
        votes = self._votes(self.estimators_, views if self.rule_ else views[:, :1])
        return self.classes_[rectify(votes, self.rule_, self.blocks_, self.positive_)]

    def _views(self, X: np.ndarray) -> np.ndarray:
        if X.ndim > 2 and X.shape[1:-1] != (self.blocks_.views,):
            raise ValueError(f"X must be (images, {self.blocks_.views}, d), not {X.shape}")
        return X.reshape(len(X), -1, X.shape[-1])

    def _train(self, views: np.ndarray, y: np.ndarray) -> tuple[Any, Any]:
        """Train the classifier of whole images, and the one of blocks."""
        whole = clone(self.estimator).fit(views[:, 0], y)
        if not self.train_on_blocks or views.shape[1] == 1:
            return whole, whole
        blocks, labels = np.concatenate(views[:, 1:]), np.repeat(y, views.shape[1] - 1)
        return whole, clone(self.estimator).fit(blocks, labels)

    def _votes(self, estimators: tuple[Any, Any], views: np.ndarray) -> np.ndarray:
        answers = [estimators[view > 0].predict(views[:, view]) for view in range(views.shape[1])]
        return np.searchsorted(self.classes_, np.column_stack(answers))
