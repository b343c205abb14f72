"""What every subject yields, be it a trained network or a pipeline that is fitted in folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

ABSENT = -1  # In place of a class, where none was predicted.
BEST = 5  # The number of classes that are kept for each picture, however many there are.

CLEAN = "clean"  # The mode whose one level is the original. It is level 1 of every other mode too.
RELATED = "relations"  # This is handled like a mode whose further levels are the label-free relations.
FIELD = "field"  # The mode whose second level is what pictures from the field were found to suffer from.
WHOLE = 0  # The first view of a picture is the whole of it, and the others are its blocks.

# How a subject was trained. The recommended pipeline is scored in each of the last three ways.
AS_GIVEN = "as given"
CLEAN_TRAINED = "trained on level 1"
UNADAPTED = "trained on all levels, without adaptation or rectifier"
ALL_LEVELS = "trained on all levels"
IN_USE = (AS_GIVEN, ALL_LEVELS)  # The others are only scored for comparison.

Index = int | slice | Sequence[int] | np.ndarray
EVERY = slice(None)


@dataclass(frozen=True)
class Ranking:
    """The best few classes of some pictures, best first, with their scores. Indexing selects pictures."""

    classes: np.ndarray  # Indices into `names`, (..., BEST).
    scores: np.ndarray  # From 0 to 1, and NaN where the subject gives none.
    names: tuple[str, ...]  # The classes of the truth, then any others that the subject knows.

    def __post_init__(self) -> None:
        if self.classes.shape != self.scores.shape or self.classes.shape[-1:] != (BEST,):
            raise ValueError(
                f"expected two arrays (..., {BEST}), not {self.classes.shape} and {self.scores.shape}"
            )

    @classmethod
    def blank(cls, shape: Sequence[int], names: Sequence[str]) -> "Ranking":
        classes = np.full((*shape, BEST), ABSENT, np.int32)
        return cls(classes, np.full(classes.shape, np.nan, np.float32), tuple(names))

    @classmethod
    def of_scores(cls, scores: np.ndarray, names: Sequence[str]) -> "Ranking":
        """Rank the classes by their scores, which lie along the last axis."""
        ranking, best = cls.blank(scores.shape[:-1], names), best_columns(scores)
        ranking.classes[..., : best.shape[-1]] = best
        ranking.scores[..., : best.shape[-1]] = np.take_along_axis(scores, best, axis=-1)
        return ranking

    @property
    def votes(self) -> np.ndarray:
        """The best class of every picture."""
        return self.classes[..., 0]

    @property
    def whole(self) -> "Ranking":
        """The whole pictures, where the last axis of pictures is that of the views."""
        return self[..., WHOLE, :]

    def __getitem__(self, index: Any) -> "Ranking":
        return replace(self, classes=self.classes[index], scores=self.scores[index])

    def __setitem__(self, index: Any, other: "Ranking") -> None:
        self.classes[index], self.scores[index] = other.classes, other.scores


@dataclass(frozen=True)
class Predictions:
    """A subject's ranking of all pictures of one mode: (repeats, images, levels, views)."""

    ranking: Ranking
    cross_validated: bool = False

    def __post_init__(self) -> None:
        if self.votes.ndim != 4:
            raise ValueError(f"expected pictures (repeats, images, levels, views), not {self.votes.shape}")

    @property
    def names(self) -> tuple[str, ...]:
        return self.ranking.names

    @property
    def votes(self) -> np.ndarray:
        """The best class of every view."""
        return self.ranking.votes

    @property
    def labels(self) -> np.ndarray:
        """The best class of each whole picture: (repeats, images, levels)."""
        return self.votes[..., WHOLE]

    def whole(self, levels: Index = EVERY) -> Ranking:
        """The ranking of the whole pictures at some levels."""
        return self.ranking.whole[:, :, levels]

    def put(
        self,
        ranking: Ranking,
        *,
        repeat: Index = 0,
        images: Index = EVERY,
        levels: Index = EVERY,
        views: Index = EVERY,
    ) -> None:
        self.ranking[repeat, images, levels, views] = ranking

    def only(self, images: np.ndarray) -> "Predictions":
        """A copy without the answers to all other images."""
        kept = replace(self, ranking=Ranking.blank(self.votes.shape, self.names))
        kept.put(self.ranking[:, images], repeat=EVERY, images=images)
        return kept

    def relabelled(self, places: np.ndarray, names: Sequence[str] | None = None) -> "Predictions":
        """A copy in which class k has become class `places[k]`, among the same or other names."""
        classes = np.append(places, ABSENT)[self.ranking.classes]
        return replace(self, ranking=Ranking(classes, self.ranking.scores, tuple(names or self.names)))


ByMode = Mapping[str, Predictions]
ByTraining = Mapping[str, ByMode]  # The simplest training comes first. Each is compared with those before it.


def best_columns(scores: np.ndarray) -> np.ndarray:
    """The columns of the highest scores along the last axis. Of equal scores, the first ranks higher."""
    return np.argsort(-scores, axis=-1, kind="stable")[..., :BEST]


def no_votes(shape: Sequence[int]) -> np.ndarray:
    return np.full(shape, ABSENT, np.int16)


def levels_with_blocks(votes: np.ndarray) -> np.ndarray:
    """Indices of the levels at which votes (..., levels, views) cover the blocks."""
    voted = (votes[..., -1] != ABSENT).reshape(-1, votes.shape[-2]).any(axis=0)
    return np.flatnonzero(voted & (votes.shape[-1] > 1))
