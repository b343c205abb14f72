"""What every subject yields, be it a trained network or a pipeline that is fitted in folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

ABSENT = -1  # In place of a class, where none was predicted.
BEST = 5  # Classes that are kept for each picture, however many there are.

CLEAN = "clean"  # The mode whose one level is the original. It is level 1 of every other mode too.
RELATED = "relations"  # Handled like a mode, whose further levels are the label-free relations.

# How a subject was trained. The recommended pipeline is scored in each of the last three ways.
AS_GIVEN = "as given"
CLEAN_TRAINED = "trained on level 1"
UNADAPTED = "trained on all levels, without adaptation or rectifier"
REPAIRED = "trained on all levels"


@dataclass(frozen=True)
class Predictions:
    """The best few classes of each picture, best first, and their scores.

    Of a mode, both arrays are (repeats, images, levels, views, BEST), and the whole image is the first view.
    Indexing reads and writes along the leading axes.
    """

    classes: np.ndarray  # Indices into `names`.
    scores: np.ndarray  # From 0 to 1, and NaN where the subject gives none.
    names: tuple[str, ...]  # The classes of the truth, then any others that the subject knows.
    cross_validated: bool = False

    @classmethod
    def blank(
        cls, shape: Sequence[int], names: Sequence[str], cross_validated: bool = False
    ) -> "Predictions":
        classes = np.full((*shape, BEST), ABSENT, np.int32)
        scores = np.full((*shape, BEST), np.nan, np.float32)
        return cls(classes, scores, tuple(names), cross_validated)

    @classmethod
    def of_scores(cls, scores: np.ndarray, names: Sequence[str]) -> "Predictions":
        """From a score for each class along the last axis."""
        found, best = cls.blank(scores.shape[:-1], names), best_columns(scores)
        found.classes[..., : best.shape[-1]] = best
        found.scores[..., : best.shape[-1]] = np.take_along_axis(scores, best, axis=-1)
        return found

    @property
    def votes(self) -> np.ndarray:
        """The best class of every view."""
        return self.classes[..., 0]

    @property
    def labels(self) -> np.ndarray:
        """The best class of the whole image."""
        return self.classes[..., 0, 0]

    def __getitem__(self, index: Any) -> "Predictions":
        return replace(self, classes=self.classes[index], scores=self.scores[index])

    def __setitem__(self, index: Any, other: "Predictions") -> None:
        self.classes[index], self.scores[index] = other.classes, other.scores

    def only(self, images: np.ndarray) -> "Predictions":
        """With the answers to all other images struck out."""
        kept = self.blank(self.votes.shape, self.names, self.cross_validated)
        kept[:, images] = self[:, images]
        return kept


ByMode = Mapping[str, Predictions]
ByTraining = Mapping[str, ByMode]  # The last is the subject as it would be used.


def best_columns(scores: np.ndarray) -> np.ndarray:
    """Where the highest scores lie along the last axis. The first of equal ones leads."""
    return np.argsort(-scores, axis=-1, kind="stable")[..., :BEST]


def no_votes(shape: Sequence[int]) -> np.ndarray:
    return np.full(shape, ABSENT, np.int16)


def levels_with_blocks(votes: np.ndarray) -> np.ndarray:
    """Indices of the levels at which votes (..., levels, views) cover the blocks."""
    voted = (votes[..., -1] != ABSENT).reshape(-1, votes.shape[-2]).any(axis=0)
    return np.flatnonzero(voted & (votes.shape[-1] > 1))
