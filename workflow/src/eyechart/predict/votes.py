"""Folds, and the predictions made in them, as they are kept between rules.

Later stages work from these alone, so a new threshold or a new comparison needs no refit.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from eyechart.scores import ABSENT
from eyechart.store import PathLike, write_arrays

NEVER = -1  # The outer fold of an image on the training side of the user's split.
PLAIN = "plain"
REPAIRED = "trained on all levels"
CLEAN_TRAINED = "trained on level 1"


class Split(NamedTuple):
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Folds:
    outer: np.ndarray  # (repeats, images): the fold in which each image is scored.
    tuning: np.ndarray  # The images that take part in inner folds.
    inner: np.ndarray  # (repeats, tuning images): their inner fold.

    def splits(self) -> Iterator[Split]:
        for repeat, folds in enumerate(self.outer):
            for fold in np.unique(folds[folds != NEVER]).tolist():
                yield Split(repeat, fold, np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))

    def trainable(self) -> np.ndarray:
        """All images, or the training side of the user's split."""
        training_side = self.outer[0] == NEVER
        return np.flatnonzero(training_side if training_side.any() else ~training_side)

    def first_repeat(self) -> "Folds":
        return Folds(self.outer[:1], self.tuning, self.inner[:1])

    def save(self, path: PathLike) -> None:
        write_arrays(path, vars(self).items())

    @classmethod
    def load(cls, path: PathLike) -> "Folds":
        with np.load(path) as arrays:
            return cls(**arrays)


@dataclass(frozen=True)
class Votes:
    """Class indices for the views of each image, the whole first; `ABSENT` where there is none."""

    # (repeats, images, levels, views), each from a fit that never saw its source.
    outer: np.ndarray
    # (repeats, outer folds, tuning images, levels, views), blind to the outer fold too.
    inner: np.ndarray = field(default_factory=lambda: np.empty(0))

    @classmethod
    def of_fixed_model(cls, votes: np.ndarray, folds: Folds) -> "Votes":
        """The votes (images, levels, views) of a model that is the same in every fold."""
        outer = np.where((folds.outer != NEVER)[..., None, None], votes, ABSENT)
        outer_folds = np.arange(folds.outer.max() + 1)[:, None]
        visible = folds.inner[:, None] != outer_folds
        return cls(outer, np.where(visible[..., None, None], votes[folds.tuning], ABSENT))


# By mode, then by variant.
Ballots = Mapping[str, Mapping[str, Votes]]


def save_votes(path: PathLike, ballots: Ballots) -> None:
    arrays = (
        (f"{mode}/{variant}/{side}", array)
        for mode, variants in ballots.items()
        for variant, votes in variants.items()
        for side, array in vars(votes).items()
    )
    write_arrays(path, arrays, compress=True)


def load_votes(path: PathLike, mode: str) -> dict[str, Votes]:
    """A mode's votes by variant, `PLAIN` first."""
    with np.load(path) as arrays:
        variants = dict.fromkeys(key.split("/")[1] for key in arrays.files if key.startswith(f"{mode}/"))
        return {
            name: Votes(arrays[f"{mode}/{name}/outer"], arrays[f"{mode}/{name}/inner"]) for name in variants
        }


def blank(shape: tuple[int, ...]) -> np.ndarray:
    return np.full(shape, ABSENT, np.int16)


def levels_with_blocks(votes: np.ndarray) -> np.ndarray:
    """Indices of the levels at which votes (..., levels, views) cover the blocks."""
    return np.flatnonzero((votes[..., -1] != ABSENT).reshape(-1, votes.shape[-2]).any(axis=0))
