"""The one pipeline to ship, trained on all modes together, and its honest score.

The choice is staged: feature and classifier by their inner folds over the modes, then adaptation and
rectifier by inner folds on the pooled modes. Each outer fold repeats the whole choice for itself.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from eyechart.blocks import Blocks
from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation, out_of_fold
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import PLAIN, Adaptable, Variant, variants_for
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import (
    CLEAN,
    CLEAN_TRAINED,
    RELATED,
    REPAIRED,
    UNADAPTED,
    ByTraining,
    Predictions,
)
from eyechart.core.samples import SampleSource, pool
from eyechart.core.scores import mcc
from eyechart.core.settings import Settings
from eyechart.core.truth import Truth
from eyechart.rectify.nested import Selector
from eyechart.rectify.rule import Rule, overrule
from eyechart.rectify.tuning import tune

VoteSource = Callable[[Pair, str], Mapping[Variant, Votes]]  # By pair and mode.


@dataclass(frozen=True)
class Choice:
    pair: Pair
    pipeline: Pipeline
    rule: Rule | None
    simpler: Mapping[str, Pipeline]  # By training, to tell what each step of the repair gains.


@dataclass(frozen=True)
class Recommender:
    truth: Truth
    folds: Folds  # One repeat of them.
    samples: SampleSource
    settings: Settings

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks.of(self.settings)

    def choose(self, pairs: Sequence[Pair], votes: VoteSource) -> tuple[list[Choice], Choice]:
        """The fitted choice of each outer fold, and the one fitted on all the training data."""
        tasks: list[tuple[int | slice, np.ndarray]] = [
            (each.fold, each.train) for each in self.folds.splits()
        ]
        tasks.append((slice(None), self.folds.trainable()))
        winners = self._winners(pairs, votes, [fold for fold, _ in tasks])
        choices, levels = {}, sorted(self.settings.block_levels)
        few_levels = [levels[0], levels[len(levels) // 2], levels[-1]]  # Enough blocks to tune on.
        selector = Selector(self.truth, self.folds, self.blocks)
        modes = [CLEAN, *sorted(set(self.settings.modes) - {CLEAN})]  # A forest depends on their order.
        for pair in set(winners):
            pooled = pool([self.samples(pair.feature, mode, few_levels) for mode in modes])
            validation = CrossValidation(self._classifier(pair), pooled, self.truth, self.folds)
            clean = replace(validation, samples=pooled.at_levels(slice(1)))
            variants = variants_for(pair.classifier, Adaptable(), self.settings)
            inner = {variant: validation.inner(variant)[0] for variant in variants}
            for index, (fold, rows) in enumerate(tasks):
                if winners[index] == pair:
                    variant, rule = selector.choose({key: cast[fold] for key, cast in inner.items()}, tune)
                    simpler = {CLEAN_TRAINED: clean.fit(PLAIN, rows), UNADAPTED: validation.fit(PLAIN, rows)}
                    choices[index] = Choice(pair, validation.fit(variant, rows), rule, simpler)
        *by_fold, final = (choices[index] for index in range(len(tasks)))
        return by_fold, final

    def _winners(self, pairs: Sequence[Pair], votes: VoteSource, folds: Sequence[int | slice]) -> list[Pair]:
        """For each fold, the pair whose best variants have the highest MCC, summed over the modes."""
        truth, merit = self.truth.take(self.folds.tuning), np.zeros((len(pairs), len(folds)))
        for row, pair in zip(merit, pairs, strict=True):
            for mode in self.settings.modes:
                variants = votes(pair, mode).values()
                row += [max(mcc(cast.inner[0, fold, ..., 0], truth) for cast in variants) for fold in folds]
        return [pairs[best] for best in merit.argmax(axis=0)]

    def predict(self, by_fold: Sequence[Choice]) -> ByTraining:
        """Out-of-fold predictions of the choices, after those of their simpler trainings."""
        found: dict[str, dict[str, Predictions]] = defaultdict(dict)
        for mode in [*self.settings.modes, *([RELATED] if self.settings.relations else [])]:
            for feature in sorted({choice.pair.feature for choice in by_fold}):
                samples, classes = self.samples(feature, mode, None), self.truth.classes
                whole = samples.at_levels(slice(None))
                for (*_, test), choice in zip(self.folds.splits(), by_fold, strict=True):
                    if choice.pair.feature != feature:
                        continue
                    cast = {
                        training: each.predict(whole, test, classes)
                        for training, each in choice.simpler.items()
                    }
                    cast[REPAIRED] = choice.pipeline.predict(samples, test, classes)
                    overrule(cast[REPAIRED], choice.rule, self.blocks, self.truth.positive)
                    for training, new in cast.items():
                        if mode not in found[training]:
                            found[training][mode] = out_of_fold(self.folds, new.votes.shape[1:], self.truth)
                        found[training][mode][0, test] = new
        return found

    def labels(self, choice: Choice) -> np.ndarray:
        """What a choice says of each clean image."""
        samples = self.samples(choice.pair.feature, CLEAN, None)
        found = choice.pipeline.predict(samples, np.arange(len(samples.whole)), self.truth.classes)
        overrule(found, choice.rule, self.blocks, self.truth.positive)
        return found.labels[:, 0]

    def _classifier(self, pair: Pair) -> Any:
        return configured_classifier(pair.classifier, self.settings, self.truth)
