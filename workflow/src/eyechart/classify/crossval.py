"""Nested cross-validation of one classifier on one set of samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from eyechart.classify.grid import grid_predictions, rows_of
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import PLAIN, Variant
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import Predictions, Ranking, no_votes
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
            ranking = self.fit(variant, train).predict(scored, test, self.truth.classes)
            found.put(ranking, repeat=repeat, images=test)
        return found

    def trials(self, variants: Sequence[Variant]) -> tuple[Predictions, dict[Variant, Votes]]:
        """The predictions of the plain classifier, and the votes of each variant."""
        plain, others = self.outer(), [each for each in variants if each != PLAIN]
        cast = no_votes((len(others), *plain.votes.shape))
        for repeat, _, train, test in self.folds.splits() if others else ():
            cast[:, repeat, test] = self._votes(others, train, test)
        outer = {PLAIN: plain.votes.astype(np.int16), **dict(zip(others, cast, strict=True))}
        return plain, {each: Votes(outer[each], inner) for each, inner in self.inner(variants).items()}

    def inner(self, variants: Sequence[Variant]) -> dict[Variant, np.ndarray]:
        """Leave two folds out: each is then an inner fold of the other."""
        tuning, outer_folds = self.folds.tuning, self.folds.outer.max() + 1
        shape = len(self.folds.inner), outer_folds, len(tuning), len(variants), *self.samples.views
        votes = no_votes(shape)
        for repeat, dealt in enumerate(self.folds.inner):
            for first, second in combinations(range(dealt.max() + 1), 2):
                train = tuning[(dealt != first) & (dealt != second)]
                serves = np.select([dealt == first, dealt == second], [second, first], outer_folds)
                held = np.flatnonzero(serves < outer_folds)
                if len(train) and len(held):
                    cast = self._votes(variants, train, tuning[held])
                    votes[repeat, serves[held], held] = cast.swapaxes(0, 1)
        return dict(zip(variants, np.moveaxis(votes, 3, 0), strict=True))

    def _votes(self, variants: Sequence[Variant], train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The best classes (variants, test images, levels, views). The variants share most of the work."""
        votes = no_votes((len(variants), len(test), *self.samples.views))
        known, unknown = rows_of(self.samples, self.truth.labels, train, test)
        labels = grid_predictions(self.classifier, known, unknown, variants)
        votes[:, :, *self.samples.places] = labels.reshape(len(variants), len(test), -1)
        for own, variant in zip(votes, variants, strict=True):
            if variant.on_blocks:  # Its blocks have a classifier of their own.
                own[..., 1:] = self.fit(variant, train).votes(self.samples, test)[..., 1:]
        return votes


def out_of_fold(folds: Folds, views: Sequence[int], truth: Truth) -> Predictions:
    """Blank predictions, for each fold to fill in its test images."""
    return Predictions(Ranking.blank((*folds.outer.shape, *views), truth.classes), folds.cross_validated)
