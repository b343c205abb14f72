"""What is known of the images."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eyechart.core.predictions import ABSENT

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Truth:
    """What is known of each image: its class, as an index into `classes`, and its source."""

    labels: np.ndarray
    sources: np.ndarray
    classes: tuple[str, ...]
    positive: int | None = None

    @classmethod
    def of(cls, manifest: "pd.DataFrame", positive: str | None = None) -> "Truth":
        labels, names = manifest["label"].factorize(sort=True)
        classes = tuple(names)
        index = None if positive is None else classes.index(positive)
        return cls(labels, manifest["source"].to_numpy(), classes, index)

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
