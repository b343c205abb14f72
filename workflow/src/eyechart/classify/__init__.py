"""Classifiers, all scikit-learn estimators. A new one is a class plus a line in `CLASSIFIERS`."""

from typing import NamedTuple


class Classifier(NamedTuple):
    module: str
    estimator: str
    quick: bool = False  # Whether it is cheap enough to refit for every setting of the adaptation.


class Pair(NamedTuple):
    """The feature and the classifier that a pipeline is made of."""

    feature: str
    classifier: str

    @property
    def columns(self) -> dict[str, str]:
        """The columns that identify the pair in tables."""
        return {"model": f"{self.feature}, {self.classifier}", **self._asdict()}


CLASSIFIERS = {
    "lin": Classifier("eyechart.classify.linear", "LinearBayes", quick=True),
    "stiff-lin": Classifier("eyechart.classify.linear", "StiffLinear"),
    "nn": Classifier("eyechart.classify.neighbours", "NearestNeighbour", quick=True),
    "knn": Classifier("eyechart.classify.neighbours", "NearestNeighbours", quick=True),
    "svm": Classifier("eyechart.classify.support_vectors", "SupportVectors"),
    "rf": Classifier("eyechart.classify.forest", "Forest"),
}


def is_quick(name: str) -> bool:
    return name in CLASSIFIERS and CLASSIFIERS[name].quick
