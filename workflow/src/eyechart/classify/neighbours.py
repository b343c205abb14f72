"""`nn` and `knn`, by Euclidean distance."""

import numpy as np

from eyechart.classify.base import ArrayClassifier
from eyechart.core.jit import compiled

CHUNK = 64  # The number of queries at a time. It is small, so that their distances stay in the cache.
LEAST_GROUPS = 128
MOST_HALVINGS = 2100  # No two floats are further apart.


def augmented(queries: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Add a column to both, so that their product is q.p - |p|^2 / 2, which is larger for closer pairs."""
    return (
        np.column_stack([queries, np.ones(len(queries), queries.dtype)]),
        np.column_stack([points, -0.5 * np.einsum("ij,ij->i", points, points)]),
    )


@compiled
def count_votes(
    close: np.ndarray, labels: np.ndarray, run: tuple[int, int], k: int, classes: int
) -> np.ndarray:
    """Count the votes (queries, classes) of the k closest in a run of points, and of ties with the k-th.

    The points are divided into groups, and each group's closest point is found. Only points that are as
    close as the k-th of those can be among the k closest, and they are few.
    """
    labels = labels[run[0] : run[1]]
    size = len(labels)
    groups = min(size, max(4 * k, LEAST_GROUPS))
    best, values = np.empty(groups, close.dtype), np.empty(size + 1, close.dtype)
    voters, votes = np.empty(size + 1, np.int64), np.zeros((len(close), classes), np.int64)
    for query in range(len(close)):
        row, kept = close[query, run[0] : run[1]], 0
        best[:] = -np.inf
        for start in range(0, size, groups):
            stretch = row[start : start + groups]
            for group in range(len(stretch)):
                best[group] = max(best[group], stretch[group])
        floor = _threshold(best, k)
        for group in range(groups):
            if best[group] >= floor:
                for point in range(group, size, groups):
                    values[kept], voters[kept] = row[point], point
                    kept += row[point] >= floor
        threshold = _threshold(values[:kept], k)
        for place in range(kept):
            votes[query, labels[voters[place]]] += values[place] >= threshold
    return votes


@compiled(fastmath={"nnan", "nsz", "reassoc"})
def _threshold(values: np.ndarray, k: int) -> float:
    """Find a threshold that only the k largest values and their ties reach. Counting makes bisection fast."""
    low = high = values[0]
    for place in range(len(values)):
        low, high = min(low, values[place]), max(high, values[place])
    threshold = high
    for _ in range(MOST_HALVINGS):
        count = 0
        for place in range(len(values)):
            count += values[place] >= threshold
        if count == k or (count > k and threshold == high):
            return threshold
        low, high = (threshold, high) if count > k else (low, threshold)
        threshold = values.dtype.type((low + high) / 2)
        if not low < threshold < high:
            break
    return low


class NearestNeighbours(ArrayClassifier):
    """k nearest neighbours, with k = training size / classes / 4 as in Gadermayr and Uhl."""

    @staticmethod
    def neighbours(size: int, classes: int) -> int:
        return max(size // (4 * classes), 1)

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        self.points_, self.labels_ = X, labels

    def _support(self, X: np.ndarray) -> np.ndarray:
        classes, size = len(self.classes_), len(self.points_)
        labels = np.arange(classes)[self.labels_].reshape(size)  # This fails on a damaged model file.
        k = self.neighbours(size, classes)
        queries, points = augmented(X, self.points_)
        chunks = np.split(queries, range(CHUNK, len(queries), CHUNK))
        return np.vstack([count_votes(chunk @ points.T, labels, (0, size), k, classes) for chunk in chunks])


class NearestNeighbour(NearestNeighbours):
    """Predicts the class of the nearest training sample."""

    @staticmethod
    def neighbours(size: int, classes: int) -> int:
        return 1
