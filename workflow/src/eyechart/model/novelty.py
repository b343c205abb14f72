"""How far a picture lies from the training images of each class."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from eyechart.classify.pipeline import learn_scaler

SHRINKAGE = 0.2  # A class's correlations are shrunk towards zero by this share.
FLOOR = 0.1  # This share of a class's mean variance is added to the variance of every feature.
MOST_ENTRIES = 2**24  # If the whitening matrices would have more entries in all, classes share matrices.
NEAREST, FAR = 1e-3, 1e6  # The least mean squared distance, and that to a class without images.
CHUNK = 256  # The number of images that are handled at a time.


@dataclass(frozen=True)
class Novelty:
    """The Mahalanobis distance, with a covariance for each class and a centre for each of its levels.

    One covariance for all would be as wide as the most varied class, and one centre as wide as the ladder of
    degradations. Foreign pictures would then pass as known ones.
    """

    mean: np.ndarray  # (d,)
    whiteners: np.ndarray  # (matrices, d, d). Class k has number k modulo their count.
    centres: np.ndarray  # (classes, levels, d), whitened. A class without images has NaN.

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Map features (..., d) to log mean squared distances (..., classes). A floor keeps them finite."""
        centred = (features - self.mean).reshape(-1, len(self.mean))
        squares = np.empty((len(centred), len(self.centres)))
        for matrix, whitener in enumerate(self.whiteners):
            points = (centred @ whitener).astype(float)
            for label in range(matrix, len(self.centres), len(self.whiteners)):
                centres = self.centres[label].astype(float)
                nearest = (np.square(centres).sum(axis=1) - 2 * points @ centres.T).min(axis=1)
                squares[:, label] = np.einsum("ij,ij->i", points, points) + nearest
        squares = np.nan_to_num(squares / len(self.mean), nan=FAR)
        return np.log(squares.clip(min=0) + NEAREST).reshape(*features.shape[:-1], -1)


@dataclass(frozen=True)
class Sums:
    """The sums that a `Novelty` is made from. Images can be subtracted again, which makes folds cheap."""

    mean: np.ndarray  # (d,). With `spread`, it standardises what is summed.
    spread: np.ndarray
    counts: np.ndarray  # (classes,)
    totals: np.ndarray  # (classes, levels, d)
    products: np.ndarray  # (matrices, d, d)

    @classmethod
    def of(cls, features: np.ndarray, labels: np.ndarray, rows: np.ndarray, classes: int) -> "Sums":
        """Sum the given `rows` of features (images, levels, d)."""
        size = features.shape[-1]
        matrices = min(classes, max(MOST_ENTRIES // size**2, 1))
        shapes = classes, (classes, *features.shape[1:]), (matrices, size, size)
        empty = cls(*learn_scaler(features[rows[: 4 * CHUNK]]), *(np.zeros(each) for each in shapes))
        return empty.plus(features, labels, rows)

    def plus(self, features: np.ndarray, labels: np.ndarray, rows: np.ndarray, times: int = 1) -> "Sums":
        counts, totals, products = self.counts.copy(), self.totals.copy(), self.products.copy()
        for label in np.unique(labels[rows]):
            members = rows[labels[rows] == label]
            for start in range(0, len(members), CHUNK):
                values = ((features[members[start : start + CHUNK]] - self.mean) / self.spread).astype(float)
                flat = values.reshape(-1, len(self.mean))
                counts[label] += times * len(values)
                totals[label] += times * values.sum(axis=0)
                products[label % len(products)] += times * (flat.T @ flat)
        return replace(self, counts=counts, totals=totals, products=products)

    def novelty(self) -> Novelty:
        means = self.totals / self.counts.clip(min=1)[:, None, None]
        centres, whiteners = np.empty(means.shape, np.float32), np.empty(self.products.shape, np.float32)
        for matrix, products in enumerate(self.products):
            sharing = slice(matrix, None, len(whiteners))
            scatter = products - np.tensordot(self.totals[sharing], means[sharing], axes=([0, 1], [0, 1]))
            whitener = _whitener(scatter / max(self.counts[sharing].sum() * means.shape[1], 1))
            centres[sharing], whiteners[matrix] = means[sharing] @ whitener, whitener / self.spread[:, None]
        centres[self.counts == 0] = np.nan
        return Novelty(self.mean, whiteners, centres)


def _whitener(covariance: np.ndarray) -> np.ndarray:
    """Return the matrix that decorrelates rows and gives them unit variance. It holds up with few images."""
    variances = covariance.diagonal()
    scales = np.sqrt(variances + FLOOR * variances.mean() + 1e-6)
    correlation = covariance / np.outer(scales, scales)
    diagonal = SHRINKAGE * max(correlation.diagonal().mean(), 0.1)
    shrunk = (1 - SHRINKAGE) * correlation + diagonal * np.eye(len(scales))
    return lapack.dtrtri(lapack.dpotrf(shrunk)[0])[0] / scales[:, None]
