"""`rf`: scikit-learn's random forest, kept as arrays."""

import numpy as np

from eyechart.classify.base import ArrayClassifier
from eyechart.core.jit import compiled


class Forest(ArrayClassifier):
    """A random forest. Lowering `trees` after fitting gives the smaller forest of the same seed."""

    def __init__(self, trees: int = 100, random_state: int | None = None):
        self.trees = trees
        self.random_state = random_state

    def _fit(self, X: np.ndarray, labels: np.ndarray) -> None:
        from sklearn.ensemble import RandomForestClassifier  # Only fitting needs this slow import.

        forest = RandomForestClassifier(self.trees, random_state=self.random_state).fit(X, labels)
        trees = [member.tree_ for member in forest.estimators_]
        self.roots_ = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        self.children_ = np.vstack(children)
        self.features_ = np.concatenate([tree.feature for tree in trees])
        self.thresholds_ = np.concatenate([tree.threshold for tree in trees])
        self.shares_ = np.vstack([tree.value[:, 0] for tree in trees]).astype(np.float32)

    def _support(self, X: np.ndarray) -> np.ndarray:
        rows, roots = np.array(X, np.float32, order="C"), self.roots_[: self.trees]
        support = np.zeros((len(X), len(self.classes_)))
        _walk(rows, roots, self.children_, self.features_, self.thresholds_, self.shares_, support)
        return support


@compiled(boundscheck=True)  # The arrays may come from a model file.
def _walk(
    rows: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    shares: np.ndarray,
    support: np.ndarray,
) -> None:
    for root in roots:
        for row in range(len(rows)):
            node = root
            while root + min(children[node, 0], children[node, 1]) > node:
                node = root + children[node, int(rows[row, features[node]] > thresholds[node])]
            for label in range(support.shape[1]):
                support[row, label] += shares[node, label]
