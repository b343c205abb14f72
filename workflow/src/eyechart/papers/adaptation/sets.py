"""The paper's sets A to D, and which of them are used to train, to test and to choose a setting."""

from typing import NamedTuple

import numpy as np

from eyechart.core.folds import FREE, TEST, deal
from eyechart.core.truth import Truth
from eyechart.errors import InputError


class Experiment(NamedTuple):
    train: np.ndarray
    test: np.ndarray
    tuned_by: int | None  # The experiment whose best setting this one takes; None if it only tunes.


def has_sets(letters: np.ndarray, sides: np.ndarray) -> bool:
    """Tell whether the sets A to D are the paper's: four physical samples of each class."""
    return set(letters) == set("abcd") and not (sides == TEST).any()


def plan_experiments(truth: Truth, letters: np.ndarray, sides: np.ndarray, seed: int) -> list[Experiment]:
    """A trains for B and C for D, each with the other's best setting.

    The sets are Kylberg's samples where `letters` names all four, and else stratified, source-disjoint
    parts. With the user's own split, half of the training side tunes on the other half, and the whole of
    it trains for the test side.
    """
    if (sides == TEST).any():
        free = np.flatnonzero(sides == FREE)
        half = deal(truth.take(free), 2, seed) == 0
        return [Experiment(free[half], free[~half], None), Experiment(free, np.flatnonzero(sides == TEST), 0)]
    if has_sets(letters, sides):
        _, first = np.unique(truth.sources, return_index=True)  # Copies follow the first of their source.
        parts = np.searchsorted(list("abcd"), letters.astype(str))[first][truth.sources]
    else:
        parts = deal(truth, 4, seed)
    if len(set(parts)) < 4:  # Too few sources to stratify.
        parts = truth.sources % 4
    if len(set(parts)) < 4:
        raise InputError("the sets A to D need at least four groups of images, and there are fewer")
    a, b, c, d = (np.flatnonzero(parts == part) for part in range(4))
    return [Experiment(a, b, 1), Experiment(c, d, 0)]
