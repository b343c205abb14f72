"""What is known of the images."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eyechart.core.predictions import ABSENT

if TYPE_CHECKING:
    import pandas as pd

DEFECTIVE = "defective"  # The one class of all defects, where they are too few to learn their kinds.


@dataclass(frozen=True)
class Truth:
    """What is known of each image: its class, as an index into `classes`, and its source."""

    labels: np.ndarray
    sources: np.ndarray
    classes: tuple[str, ...]
    positive: int | None = None
    good: int | None = None  # The class of good parts. All others are then defects.

    @classmethod
    def of(cls, manifest: "pd.DataFrame", positive: str | None = None) -> "Truth":
        """Where all parts are good, a model still needs a class for those that are not."""
        good = {*manifest.loc[manifest["good"], "label"]} if "good" in manifest else set()
        names = set(manifest["label"].unique())
        classes = tuple(sorted(names | {DEFECTIVE} if names == good else names))
        labels = manifest["label"].map({name: index for index, name in enumerate(classes)}).to_numpy(int)
        indices = (
            None if name is None else classes.index(name) for name in (positive, min(good, default=None))
        )
        return cls(labels, manifest["source"].to_numpy(), classes, *indices)

    def is_defect(self, labels: np.ndarray) -> np.ndarray:
        """Tell which classes are not the good one or, without one, are the positive class."""
        return labels == self.positive if self.good is None else labels != self.good

    def take(self, rows: np.ndarray) -> "Truth":
        return replace(self, labels=self.labels[rows], sources=self.sources[rows])

    def flatten(self, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The prediction, label and source of every prediction that was made."""
        answered = predicted != ABSENT
        labels = np.broadcast_to(self.labels[:, None], answered.shape)
        sources = np.broadcast_to(self.sources[:, None], answered.shape)
        return predicted[answered], labels[answered], sources[answered]


class Outcomes(NamedTuple):
    """What the shipped model says of some clean images that it has not seen."""

    truth: Truth
    labels: np.ndarray
    scores: np.ndarray
    unknown: np.ndarray


def scored_rows(manifest: "pd.DataFrame") -> np.ndarray:
    """All images, or the test side of the user's split."""
    return np.flatnonzero(manifest["split"] != "train")
