"""Nested selection from stored votes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from eyechart.core.blocks import Blocks
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import ABSENT
from eyechart.core.scores import mcc
from eyechart.core.truth import Truth
from eyechart.rectify.rule import Rule, rectify

Key = TypeVar("Key")
ChooseRule = Callable[[np.ndarray, Truth, Blocks], Rule | None]


def fixed(rule: Rule | None) -> ChooseRule:
    return lambda votes, truth, blocks: rule


@dataclass(frozen=True)
class Selector:
    truth: Truth
    folds: Folds
    blocks: Blocks
    merit: Callable[[np.ndarray, Truth], float] = mcc

    def choose(self, inner: Mapping[Key, np.ndarray], choose_rule: ChooseRule) -> tuple[Key, Rule | None]:
        """Return the candidate whose inner votes have the most merit, and its rule. The first wins a tie.

        Its twin, which differs only in that its blocks are voted on by a classifier of their own, is
        taken instead where that makes for a better rule.
        """
        truth = self.truth.take(self.folds.tuning)
        plain = {key: self.merit(votes[..., 0], truth) for key, votes in inner.items()}
        best = max(plain, key=plain.__getitem__)
        twins = [key for key in inner if np.array_equal(inner[key][..., 0], inner[best][..., 0])][:2]
        ruled = [(key, choose_rule(inner[key], truth, self.blocks)) for key in twins]
        return max(ruled, key=lambda pair: self.merit(self.labels(inner[pair[0]], pair[1]), truth))

    def predict(
        self, candidates: Mapping[Key, Votes], choose_rule: ChooseRule
    ) -> tuple[np.ndarray, list[Key]]:
        """Choose in each outer fold. Return out-of-fold labels (repeats, images, levels) and the choices."""
        predicted = np.full(next(iter(candidates.values())).outer.shape[:-1], ABSENT)
        choices = []
        for repeat, fold, _, test in self.folds.splits():
            inner = {key: votes.inner[repeat, fold] for key, votes in candidates.items()}
            key, rule = self.choose(inner, choose_rule)
            predicted[repeat, test] = self.labels(candidates[key].outer[repeat, test], rule)
            choices.append(key)
        return predicted, choices

    def labels(self, votes: np.ndarray, rule: Rule | None) -> np.ndarray:
        return rectify(votes, rule, self.blocks, self.truth.positive)
