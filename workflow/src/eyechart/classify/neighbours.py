"""`nn` and `knn`, by Euclidean distance."""

from collections.abc import Iterator

import numpy as np

from eyechart.classify.base import ArrayClassifier

CHUNK = 256


def closeness(queries: np.ndarray, points: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Chunks of (first query, (queries, points) array), in which the nearer point has the larger value.

    The value is q.p - |p|^2 / 2, which one matrix product gives.
    """
    points = np.column_stack([points, -0.5 * np.einsum("ij,ij->i", points, points)])
    queries = np.column_stack([queries, np.ones(len(queries), queries.dtype)])
    for start in range(0, len(queries), CHUNK):
        yield start, queries[start : start + CHUNK] @ points.T


def count_votes(close: np.ndarray, labels: np.ndarray, k: int, classes: int) -> np.ndarray:
    """Votes (queries, classes) of the k closest points, and of all that tie with the k-th."""
    bar = close.max(axis=1) if k == 1 else np.partition(close, -k, axis=1)[:, -k]
    queries, points = np.divmod(np.flatnonzero(close >= bar[:, None]), len(labels))
    return np.bincount(queries * classes + labels[points], minlength=len(close) * classes).reshape(
        -1, classes
    )


class NearestNeighbours(ArrayClassifier):
    """k nearest neighbours, with k = training size / classes / 4 as in Gadermayr and Uhl."""

    @staticmethod
    def neighbours(size: int, classes: int) -> int:
        return max(size // (4 * classes), 1)

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        self.points_, self.labels_ = X, labels

    def _support(self, X: np.ndarray) -> np.ndarray:
        classes = len(self.classes_)
        k = self.neighbours(len(self.labels_), classes)
        return np.vstack(
            [count_votes(close, self.labels_, k, classes) for _, close in closeness(X, self.points_)]
        )


class NearestNeighbour(NearestNeighbours):
    """The class of the nearest training sample."""

    @staticmethod
    def neighbours(size: int, classes: int) -> int:
        return 1
