"""`nn` and `knn`, by Euclidean distance."""

import numpy as np

from eyechart.classify.base import ArrayClassifier
from eyechart.core.jit import compiled

CHUNK = 64  # Queries at a time, so that their distances stay in the cache.
LEAST_GROUPS = 128
MOST_HALVINGS = 2100  # No two floats are further apart.


def lifted(queries: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both with a further column, so that their product is q.p - |p|^2 / 2: the larger, the closer."""
    return (
        np.column_stack([queries, np.ones(len(queries), queries.dtype)]),
        np.column_stack([points, -0.5 * np.einsum("ij,ij->i", points, points)]),
    )


@compiled
def count_votes(
    close: np.ndarray, labels: np.ndarray, run: tuple[int, int], k: int, classes: int
) -> np.ndarray:
    """Votes (queries, classes) of the k closest in a run of points, and of all that tie with the k-th.

    The points are dealt into groups. Only those that reach the k-th best of the groups' best can be among
    the k, and they are few.
    """
    labels = labels[run[0] : run[1]]
    size = len(labels)
    groups = min(size, max(4 * k, LEAST_GROUPS))
    best, values = np.empty(groups, close.dtype), np.empty(size + 1, close.dtype)
    voters, votes = np.empty(size + 1, np.int64), np.zeros((len(close), classes), np.int64)
    for query in range(len(close)):
        row, found = close[query, run[0] : run[1]], 0
        best[:] = -np.inf
        for start in range(0, size, groups):
            dealt = row[start : start + groups]
            for group in range(len(dealt)):
                best[group] = max(best[group], dealt[group])
        floor = _bar(best, k)
        for group in range(groups):
            if best[group] >= floor:
                for point in range(group, size, groups):
                    values[found], voters[found] = row[point], point
                    found += row[point] >= floor
        bar = _bar(values[:found], k)
        for place in range(found):
            votes[query, labels[voters[place]]] += values[place] >= bar
    return votes


@compiled(fastmath={"nnan", "nsz", "reassoc"})
def _bar(values: np.ndarray, k: int) -> float:
    """What only the k largest values reach, with their ties. Counting is so quick that bisection wins."""
    low = high = values[0]
    for place in range(len(values)):
        low, high = min(low, values[place]), max(high, values[place])
    bar = high
    for _ in range(MOST_HALVINGS):
        count = 0
        for place in range(len(values)):
            count += values[place] >= bar
        if count == k or (count > k and bar == high):
            return bar
        low, high = (bar, high) if count > k else (low, bar)
        bar = values.dtype.type((low + high) / 2)
        if not low < bar < high:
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
        queries, points = lifted(X, self.points_)
        chunks = np.split(queries, range(CHUNK, len(queries), CHUNK))
        return np.vstack([count_votes(chunk @ points.T, labels, (0, size), k, classes) for chunk in chunks])


class NearestNeighbour(NearestNeighbours):
    """The class of the nearest training sample."""

    @staticmethod
    def neighbours(size: int, classes: int) -> int:
        return 1
