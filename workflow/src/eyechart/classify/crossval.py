"""Nested cross-validation of one classifier on one set of samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from joblib import Parallel, delayed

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
        """Predict the samples out of fold, or else `scored`, which are other versions of the same images."""
        scored = scored or self.samples
        predictions = out_of_fold(self.folds, scored.views, self.truth)
        for repeat, _, train, test in self.folds.splits():
            ranking = self.fit(variant, train).predict(scored, test, self.truth.classes)
            predictions.put(ranking, repeat=repeat, images=test)
        return predictions

    def trials(self, variants: Sequence[Variant]) -> tuple[Predictions, dict[Variant, Votes]]:
        """Return the predictions of the plain classifier, and the votes of each variant."""
        plain, others = self.outer(), [each for each in variants if each != PLAIN]
        votes = no_votes((len(others), *plain.votes.shape))
        for repeat, _, train, test in self.folds.splits() if others else ():
            votes[:, repeat, test] = self._votes(others, train, test)
        outer = {PLAIN: plain.votes.astype(np.int16), **dict(zip(others, votes, strict=True))}
        return plain, {each: Votes(outer[each], inner) for each, inner in self.inner(variants).items()}

    def inner(self, variants: Sequence[Variant], threads: int = 1) -> dict[Variant, np.ndarray]:
        """Return the inner votes. Two folds are left out at a time, and each is the other's inner fold."""
        tuning, outer_folds = self.folds.tuning, self.folds.outer.max() + 1
        shape = len(self.folds.inner), outer_folds, len(tuning), len(variants), *self.samples.views
        votes = no_votes(shape)

        def leave_out(repeat: int, first: int, second: int) -> None:
            fold_of = self.folds.inner[repeat]
            train = tuning[(fold_of != first) & (fold_of != second)]
            serves = np.select([fold_of == first, fold_of == second], [second, first], outer_folds)
            held = np.flatnonzero(serves < outer_folds)
            if len(train) and len(held):
                votes[repeat, serves[held], held] = self._votes(variants, train, tuning[held]).swapaxes(0, 1)

        pairs = (combinations(range(fold_of.max() + 1), 2) for fold_of in self.folds.inner)
        tasks = (delayed(leave_out)(repeat, *pair) for repeat, each in enumerate(pairs) for pair in each)
        Parallel(threads, backend="threading")(tasks)
        return dict(zip(variants, np.moveaxis(votes, 3, 0), strict=True))

    def _votes(self, variants: Sequence[Variant], train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Return votes (variants, test images, levels, views). The variants share most of the work."""
        votes = no_votes((len(variants), len(test), *self.samples.views))
        sides = rows_of(self.samples, self.truth.labels, train, test)
        labels = grid_predictions(self.classifier, *sides, variants)
        votes[:, :, *self.samples.places] = labels.reshape(len(variants), len(test), -1)
        for variant_votes, variant in zip(votes, variants, strict=True):
            if variant.on_blocks:  # Its blocks have a classifier of their own.
                variant_votes[..., 1:] = self.fit(variant, train).votes(self.samples, test)[..., 1:]
        return votes


def out_of_fold(folds: Folds, views: Sequence[int], truth: Truth) -> Predictions:
    """Make blank predictions, in which each fold fills in its test images."""
    return Predictions(Ranking.blank((*folds.outer.shape, *views), truth.classes), folds.cross_validated)
