"""`lin` and `stiff-lin`: the linear Bayes normal classifier."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from eyechart.classify.base import ArrayClassifier

CHUNK = 4096
LEAST_SHRINKAGE = 1e-6


@dataclass
class Moments:
    """Sums over labelled rows, to which more rows can be added."""

    counts: np.ndarray
    sums: np.ndarray
    products: np.ndarray

    @classmethod
    def empty(cls, classes: int, dimensions: int) -> "Moments":
        return cls(np.zeros(classes), np.zeros((classes, dimensions)), np.zeros((dimensions, dimensions)))

    def add(self, rows: np.ndarray, labels: np.ndarray, centre: np.ndarray | float = 0) -> None:
        for start in range(0, len(rows), CHUNK):
            centred = np.subtract(rows[start : start + CHUNK], centre, dtype=float)
            members = (labels[start : start + CHUNK] == np.arange(len(self.counts))[:, None]).astype(float)
            self.counts += members.sum(axis=1)
            self.sums += members @ centred
            self.products += centred.T @ centred

    def discriminant(self, least_shrinkage: float = LEAST_SHRINKAGE) -> tuple[np.ndarray, np.ndarray]:
        """Return weights (d, classes) and offsets (classes,). A class without rows never wins.

        The pooled covariance is shrunk towards a multiple of the identity by the oracle approximating
        shrinkage of Chen et al. (2010), so histograms and tiny subsets stay solvable.
        """
        size, dimensions = self.counts.sum(), len(self.products)
        means = self.sums / np.maximum(self.counts, 1)[:, None]
        scatter = self.products - self.sums.T @ means
        level = scatter.trace() / dimensions
        if level <= 1e-12 * self.products.trace() / dimensions:  # Without spread, the nearest mean wins.
            weights = 1e6 * means.T
        else:
            energy = np.vdot(scatter, scatter) / dimensions**2
            excess = (size + 1) * (energy - level**2 / dimensions)
            shrinkage = max((energy + level**2) / max(excess, energy + level**2), least_shrinkage)
            scatter *= (1 - shrinkage) / size
            scatter.flat[:: dimensions + 1] += shrinkage * level / size
            weights = lapack.dposv(scatter.T, means.T, overwrite_a=True, lower=True)[1]
        priors = np.log(self.counts / size, out=np.full(len(means), -np.inf), where=self.counts > 0)
        return weights, priors - 0.5 * (means * weights.T).sum(axis=1)


class LinearBayes(ArrayClassifier):
    """Gaussian classes that share one shrunk covariance, with priors from the training set."""

    _least_shrinkage = LEAST_SHRINKAGE

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        self.centre_ = X.mean(axis=0, dtype=float)
        moments = Moments.empty(len(self.classes_), X.shape[1])
        moments.add(X, labels, self.centre_)
        self.weights_, self.offsets_ = moments.discriminant(self._least_shrinkage)

    def _support(self, X: np.ndarray) -> np.ndarray:
        evidence = (X - self.centre_) @ self.weights_ + self.offsets_
        return np.exp(evidence - evidence.max(axis=1, keepdims=True))


class StiffLinear(LinearBayes):
    """Shrinks the covariance by half or more, which suits few images and a backbone's many features.

    Degraded copies of a few images pass for many samples, and `LinearBayes` then hardly shrinks.
    """

    _least_shrinkage = 0.5
