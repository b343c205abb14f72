"""Nested cross-validation of one classifier on one set of samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from eyechart.degrade.shards import RELATED
from eyechart.extract.samples import Samples, Shards
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.predict.votes import PLAIN, Folds, Votes, blank


@dataclass(frozen=True)
class CrossValidation:
    classifier: Any
    samples: Samples
    labels: np.ndarray
    folds: Folds

    def fit(self, variant: Variant, rows: np.ndarray) -> Pipeline:
        return Pipeline.fit(self.classifier, variant, self.samples, self.labels, rows)

    def outer(self, variant: Variant, scored: Samples | None = None) -> np.ndarray:
        """Out-of-fold votes on the samples, or on `scored`: other versions of the same images."""
        scored = scored or self.samples
        votes = blank((*self.folds.outer.shape, *scored.views))
        for repeat, _, train, test in self.folds.splits():
            votes[repeat, test] = self.fit(variant, train).votes(scored, test)
        return votes

    def inner(self, variant: Variant) -> np.ndarray:
        """Leave two folds out: each is then an inner fold of the other."""
        tuning, outer_folds = self.folds.tuning, self.folds.outer.max() + 1
        votes = blank((len(self.folds.inner), outer_folds, len(tuning), *self.samples.views))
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


def cross_predict(
    classifier: Any,
    shards: Shards,
    labels: np.ndarray,
    folds: Folds,
    variants: Mapping[str, Sequence[Variant]],
    relations: bool,
) -> dict[str, dict[str, Votes]]:
    """The votes of each mode's variants, and of the clean classifier on the label-free relations."""
    ballots = {}
    for mode, tried in variants.items():
        validation = CrossValidation(classifier, shards.load(mode), labels, folds)
        ballots[mode] = {each.name: Votes(validation.outer(each), validation.inner(each)) for each in tried}
        if mode == "clean" and relations:
            ballots[RELATED] = {PLAIN: Votes(validation.outer(Variant(), shards.load(RELATED)))}
        del validation  # Before the next mode is loaded.
    return ballots
