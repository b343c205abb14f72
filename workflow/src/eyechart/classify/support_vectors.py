"""`svm`: scikit-learn's RBF machine, kept as arrays."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import expit

from eyechart.classify.base import ArrayClassifier

CHUNK = 1024


class SupportVectors(ArrayClassifier):
    """One-against-one RBF machines. Missing the `positive` class costs `miss_cost` false alarms."""

    def __init__(self, cost: float = 10.0, miss_cost: float = 3.0, positive: Any = None):
        self.cost = cost
        self.miss_cost = miss_cost
        self.positive = positive

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        from sklearn.svm import SVC  # It is slow to import, like the kernel below.

        weights = {i: self.miss_cost if name == self.positive else 1 for i, name in enumerate(self.classes_)}
        self.gamma_ = 1 / (X.shape[1] * (float(X.var()) or 1))
        machine = SVC(C=self.cost, gamma=self.gamma_, class_weight=weights).fit(X, labels)
        sign = -1 if len(self.classes_) == 2 else 1  # scikit-learn flips libsvm's signs for two classes.
        self.vectors_, self.counts_ = machine.support_vectors_, machine.n_support_
        self.coefficients_, self.offsets_ = sign * machine.dual_coef_, sign * machine.intercept_

    def _support(self, X: np.ndarray) -> np.ndarray:
        return np.vstack([self._wins(X[start : start + CHUNK]) for start in range(0, len(X), CHUNK)])

    def _wins(self, X: np.ndarray) -> np.ndarray:
        """Count the pairwise contests that each class wins. The margins add less than one, to break ties."""
        from sklearn.metrics.pairwise import rbf_kernel

        kernel = rbf_kernel(X.astype(float), self.vectors_, self.gamma_)
        ends = np.cumsum(self.counts_)[:-1]
        by_class = zip(np.hsplit(kernel, ends), np.hsplit(self.coefficients_, ends), strict=True)
        sums = [part @ weights.T for part, weights in by_class]
        classes = len(self.classes_)
        support = np.zeros((len(X), classes))
        for offset, (first, second) in zip(self.offsets_, combinations(range(classes), 2), strict=True):
            margin = sums[first][:, second - 1] + sums[second][:, first] + offset
            support[:, first] += (margin > 0) + expit(margin) / classes
            support[:, second] += (margin <= 0) + expit(-margin) / classes
        return support
