"""Nested cross-validation of one classifier on one set of samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import PLAIN, Variant
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import Predictions, no_votes
from eyechart.core.samples import Samples
from eyechart.core.truth import Truth


@dataclass(frozen=True)
class CrossValidation:
    classifier: Any
    samples: Samples
    truth: Truth
    folds: Folds

    def fit(self, variant: Variant, rows: np.ndarray) -> Pipeline:
        return Pipeline.fit(self.classifier, variant, self.samples, self.truth.labels, rows)

    def outer(self, variant: Variant = PLAIN, scored: Samples | None = None) -> Predictions:
        """Out-of-fold predictions of the samples, or of `scored`: other versions of the same images."""
        scored = scored or self.samples
        found = out_of_fold(self.folds, scored.views, self.truth)
        for repeat, _, train, test in self.folds.splits():
            found[repeat, test] = self.fit(variant, train).predict(scored, test, self.truth.classes)
        return found

    def trials(self, variants: Sequence[Variant]) -> tuple[Predictions, dict[Variant, Votes]]:
        """The predictions of the plain classifier, and the votes of each variant."""
        plain = self.outer()
        outer = {
            each: (plain if each == PLAIN else self.outer(each)).votes.astype(np.int16) for each in variants
        }
        return plain, {each: Votes(outer[each], self.inner(each)) for each in variants}

    def inner(self, variant: Variant) -> np.ndarray:
        """Leave two folds out: each is then an inner fold of the other."""
        tuning, outer_folds = self.folds.tuning, self.folds.outer.max() + 1
        votes = no_votes((len(self.folds.inner), outer_folds, len(tuning), *self.samples.views))
        for repeat, dealt in enumerate(self.folds.inner):
            for first, second in combinations(range(dealt.max() + 1), 2):
                train = tuning[(dealt != first) & (dealt != second)]
                if first >= outer_folds or not len(train):
                    continue
                pipeline = self.fit(variant, train)
                for fold, inner_fold in ((first, second), (second, first)):
                    if fold < outer_folds:
                        chosen = dealt == inner_fold
                        votes[repeat, fold, chosen] = pipeline.votes(self.samples, tuning[chosen])
        return votes


def out_of_fold(folds: Folds, views: Sequence[int], truth: Truth) -> Predictions:
    """Blank predictions, for each fold to fill in its test images."""
    return Predictions.blank((*folds.outer.shape, *views), truth.classes, folds.cross_validated)
