"""The one pipeline to ship, trained on all modes together, and its honest score.

The choice is staged: feature and classifier by their inner folds over the modes, then adaptation and
rectifier by inner folds on the pooled modes, and last its confidence. Each outer fold repeats all of it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from joblib import Parallel, delayed

from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation, out_of_fold
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import PLAIN, Adaptable, Variant, variants_for
from eyechart.core.blocks import Blocks, block_indices
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import (
    ALL_LEVELS,
    CLEAN,
    CLEAN_TRAINED,
    RELATED,
    UNADAPTED,
    ByTraining,
    Predictions,
    Ranking,
)
from eyechart.core.samples import Samples, SampleSource, pool
from eyechart.core.scores import inspection_merit, merit
from eyechart.core.truth import Outcomes, Truth
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import CAMERA
from eyechart.model.calibration import ConfidenceFit, fit_confidence
from eyechart.rectify.nested import Selector, fixed
from eyechart.rectify.rule import Rule, overrule
from eyechart.rectify.tuning import tune
from eyechart.settings.sections import Settings
from eyechart.settings.specs import backbones

COMBINED_WEIGHT = 4  # In training, `camera` and each condition count as this many pure modes.
VoteSource = Callable[[Pair, str], Mapping[Variant, Votes]]  # By pair and mode.


@dataclass(frozen=True)
class Choice:
    pair: Pair
    pipeline: Pipeline
    rule: Rule | None
    calibration: ConfidenceFit
    simpler: Mapping[str, Pipeline]  # Simpler trainings by name, which show what each step gains.
    clean_merit: float  # The best that any pipeline reached on clean pictures, in the inner folds.


@dataclass(frozen=True)
class Recommender:
    truth: Truth
    folds: Folds  # A single repeat of the folds.
    samples: SampleSource
    settings: Settings
    threads: int = 1

    @cached_property
    def blocks(self) -> Blocks:
        return self.settings.block_layout

    @cached_property
    def _may_rectify(self) -> bool:
        """A shipped rule meets every level, so blocks must vote on all. A few are enough to tune it on."""
        ladders = {mode: degradation_of(mode, self.settings).levels for mode in self.settings.modes}
        return all(
            len(block_indices(mode, self.settings.block_levels, count)) == count
            for mode, count in ladders.items()
        )

    @property
    def _training_modes(self) -> list[str]:
        """Combined degradations are repeated, so that the many pure ones do not outweigh them."""
        modes = sorted(self.settings.degraded_modes)  # A forest depends on their order.
        combined = [mode for mode in modes if mode == CAMERA or mode in self.settings.condition_modes]
        return [CLEAN, *modes, *combined * (COMBINED_WEIGHT - 1)]

    def choose(self, pairs: Sequence[Pair], votes: VoteSource) -> tuple[list[Choice], Choice]:
        """Return the fitted choice of each outer fold, and the one fitted on all the training data."""
        outer = [(split.fold, split.train) for split in self.folds.splits()]
        tasks: list[tuple[int | slice, np.ndarray]] = [*outer, (slice(None), self.folds.trainable())]
        winners = self._winners(pairs, votes, [fold for fold, _ in tasks])
        clean_merits = self._clean_merits(pairs, votes, [fold for fold, _ in tasks])
        choices, levels = dict[int, Choice](), sorted(self.settings.block_levels)
        few_levels = [levels[0], levels[len(levels) // 2], levels[-1]] if self._may_rectify else []
        for pair in set(winners):
            pooled = pool([self.samples(pair.feature, mode, few_levels) for mode in self._training_modes])
            classifier = configured_classifier(pair.classifier, self.settings, self.truth)
            validation = CrossValidation(classifier, pooled, self.truth, self.folds)
            variants = variants_for(pair.classifier, self._adaptable(pair), self.settings)
            variants = [each for each in variants if self._may_rectify or not each.on_blocks]
            inner, won = (
                validation.inner(variants, self.threads),
                [index for index, each in enumerate(winners) if each == pair],
            )
            selected = (
                self._select({key: each[0, tasks[index][0]] for key, each in inner.items()}) for index in won
            )
            fits = (
                delayed(self._fit)(pair, *selection, validation, tasks[index][1], clean_merits[index])
                for index, selection in zip(won, list(selected), strict=True)
            )
            choices |= zip(won, Parallel(self.threads, backend="threading")(fits), strict=True)
        *by_fold, final = (choices[index] for index in range(len(tasks)))
        return by_fold, final

    def _adaptable(self, pair: Pair) -> Adaptable:
        """A pipeline on backbones alone does not adapt, since model.onnx could not measure a degradation."""
        return (
            Adaptable([], False) if {*pair.feature.split("+")} <= {*backbones(self.settings)} else Adaptable()
        )

    def _clean_merits(
        self, pairs: Sequence[Pair], votes: VoteSource, folds: Sequence[int | slice]
    ) -> list[float]:
        truth, plain = self.truth.take(self.folds.tuning), [votes(pair, CLEAN)[PLAIN].inner for pair in pairs]
        return [max(inspection_merit(inner[0, fold, ..., 0], truth) for inner in plain) for fold in folds]

    def _select(self, inner: Mapping[Variant, np.ndarray]) -> tuple[Variant, Rule | None]:
        """Choose a variant and its rule from the inner votes. A rule that lowers the merit is dropped."""
        selector = Selector(self.truth, self.folds, self.blocks, merit)
        variant, rule = selector.choose(inner, tune if self._may_rectify else fixed(None))
        truth = self.truth.take(self.folds.tuning)
        return variant, max(None, rule, key=lambda each: merit(selector.labels(inner[variant], each), truth))

    def _fit(
        self,
        pair: Pair,
        variant: Variant,
        rule: Rule | None,
        validation: CrossValidation,
        rows: np.ndarray,
        clean_merit: float,
    ) -> Choice:
        pooled = validation.samples
        scored = pooled if rule else pooled.at_levels(slice(None))

        def attempt(train: np.ndarray, test: np.ndarray) -> Ranking:
            return self._ruled(validation.fit(variant, train), rule, scored, test).whole

        clean = replace(validation, samples=pooled.at_levels(slice(1)))
        simpler = {CLEAN_TRAINED: clean.fit(PLAIN, rows), UNADAPTED: validation.fit(PLAIN, rows)}
        calibration = fit_confidence(attempt, pooled.whole, self.truth, rows, self.settings)
        return Choice(pair, validation.fit(variant, rows), rule, calibration, simpler, clean_merit)

    def _ruled(self, pipeline: Pipeline, rule: Rule | None, samples: Samples, rows: np.ndarray) -> Ranking:
        ranking = pipeline.predict(samples, rows, self.truth.classes)
        overrule(ranking, rule, self.blocks, self.truth.positive)
        return ranking

    def _winners(self, pairs: Sequence[Pair], votes: VoteSource, folds: Sequence[int | slice]) -> list[Pair]:
        """Find for each fold the pair whose best variants have the most merit, summed over the modes."""
        truth, totals = self.truth.take(self.folds.tuning), np.zeros((len(pairs), len(folds)))
        for row, pair in zip(totals, pairs, strict=True):
            for mode in self.settings.modes:
                variants = [each.inner for each in votes(pair, mode).values()]
                row += [max(merit(inner[0, fold, ..., 0], truth) for inner in variants) for fold in folds]
        return [pairs[best] for best in totals.argmax(axis=0)]

    def predict(self, by_fold: Sequence[Choice]) -> ByTraining:
        """Return the out-of-fold predictions of the choices, after those of their simpler trainings."""
        by_training: dict[str, dict[str, Predictions]] = defaultdict(dict)
        for mode in [*self.settings.modes, *([RELATED] if self.settings.relations else [])]:
            for feature in sorted({choice.pair.feature for choice in by_fold}):
                samples, classes = self.samples(feature, mode, None), self.truth.classes
                whole = samples.at_levels(slice(None))
                for (*_, test), choice in zip(self.folds.splits(), by_fold, strict=True):
                    if choice.pair.feature != feature:
                        continue
                    ranked = {
                        name: each.predict(whole, test, classes) for name, each in choice.simpler.items()
                    }
                    ranked[ALL_LEVELS] = self._ruled(choice.pipeline, choice.rule, samples, test)
                    choice.calibration.confidence.weigh(ranked[ALL_LEVELS].whole, samples.whole[test])
                    for training, ranking in ranked.items():
                        by_mode = by_training[training]
                        if mode not in by_mode:
                            by_mode[mode] = out_of_fold(self.folds, ranking.votes.shape[1:], self.truth)
                        by_mode[mode].put(ranking, images=test)
        return by_training

    def outcomes(self, choice: Choice, rows: np.ndarray) -> Outcomes:
        """Return the answers of a choice to the clean pictures of the images `rows`."""
        samples = self.samples(choice.pair.feature, CLEAN, None)
        ranking = self._ruled(choice.pipeline, choice.rule, samples, rows).whole[:, 0]
        unknown = choice.calibration.confidence.weigh(ranking, samples.whole[rows, 0])
        return Outcomes(self.truth.take(rows), ranking.votes, ranking.scores[:, 0], unknown)
