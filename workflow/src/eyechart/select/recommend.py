"""The one pipeline to ship, trained on all modes together, and its honest score.

The choice is staged: feature and classifier by their inner folds over the modes, then adaptation and
rectifier by inner folds on the pooled modes. Each outer fold repeats the whole choice for itself.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from eyechart.degrade.shards import RELATED
from eyechart.extract.samples import Shards, pool
from eyechart.predict.crossval import CrossValidation
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.predict.votes import CLEAN_TRAINED, PLAIN, REPAIRED, Votes, blank, load_votes
from eyechart.rectify.rule import Rule
from eyechart.rectify.tuning import tune
from eyechart.scores import mcc
from eyechart.select.nested import Selector
from eyechart.store import PathLike

Pair = tuple[str, str]


@dataclass(frozen=True)
class Choice:
    feature: str
    classifier: str
    pipeline: Pipeline
    rule: Rule | None


@dataclass(frozen=True)
class Recommender:
    selector: Selector  # On one repeat of the folds.
    modes: Sequence[str]
    block_levels: Sequence[int]
    shards: Callable[[str], Shards]  # By feature.
    classifier: Callable[[str], Any]  # By name.
    variants: Callable[[str], Sequence[Variant]]  # By classifier.

    def choose(self, files: Mapping[Pair, PathLike]) -> tuple[list[Choice], Choice]:
        """The fitted choice of each outer fold, and the one fitted on all the training data."""
        folds = self.selector.folds
        tasks: list[tuple[int | slice, np.ndarray]] = [(split.fold, split.train) for split in folds.splits()]
        tasks.append((slice(None), folds.trainable()))
        winners = self._winners(files, [fold for fold, _ in tasks])
        choices, levels = {}, sorted(self.block_levels)
        few_levels = [levels[0], levels[len(levels) // 2], levels[-1]]  # Enough blocks to tune on.
        for feature, classifier in set(winners):
            pooled = pool([self.shards(feature).load(mode, few_levels) for mode in self.modes])
            validation = CrossValidation(
                self.classifier(classifier), pooled, self.selector.truth.labels, folds
            )
            inner = {variant: validation.inner(variant)[0] for variant in self.variants(classifier)}
            for index, (fold, rows) in enumerate(tasks):
                if winners[index] == (feature, classifier):
                    variant, rule = self.selector.choose(
                        {key: votes[fold] for key, votes in inner.items()}, tune
                    )
                    choices[index] = Choice(feature, classifier, validation.fit(variant, rows), rule)
        *by_fold, final = (choices[index] for index in range(len(tasks)))
        return by_fold, final

    def _winners(self, files: Mapping[Pair, PathLike], folds: Sequence[int | slice]) -> list[Pair]:
        """For each fold, the pair whose best variants have the highest MCC, summed over the modes."""
        truth = self.selector.truth.take(self.selector.folds.tuning)
        merit = np.zeros((len(files), len(folds)))
        for row, path in zip(merit, files.values(), strict=True):
            for mode in self.modes:
                variants = load_votes(path, mode).values()
                row += [max(mcc(votes.inner[0, fold, ..., 0], truth) for votes in variants) for fold in folds]
        return [list(files)[best] for best in merit.argmax(axis=0)]

    def score(self, by_fold: Sequence[Choice], relations: bool) -> dict[str, dict[str, Votes]]:
        """Out-of-fold votes of the choices: as cast, as rectified, and if trained on level 1 alone."""
        truth, folds = self.selector.truth, self.selector.folds
        ballots: dict[str, dict[str, Votes]] = defaultdict(dict)
        for mode in [*self.modes, *([RELATED] if relations else [])]:
            for feature in sorted({choice.feature for choice in by_fold}):
                samples = self.shards(feature).load(mode)
                for (*_, train, test), choice in zip(folds.splits(), by_fold, strict=True):
                    if choice.feature != feature:
                        continue
                    votes = choice.pipeline.votes(samples, test)
                    found = {PLAIN: votes, REPAIRED: self.selector.labels(votes, choice.rule)[..., None]}
                    if mode != RELATED:
                        classifier, first = self.classifier(choice.classifier), samples.at_levels(slice(1))
                        pipeline = Pipeline.fit(classifier, Variant(), first, truth.labels, train)
                        found[CLEAN_TRAINED] = pipeline.votes(samples.at_levels(slice(None)), test)
                    for name, cast in found.items():
                        empty = Votes(blank((*folds.outer.shape, *cast.shape[1:])))
                        ballots[mode].setdefault(name, empty).outer[0, test] = cast
        return ballots

    def labels(self, choice: Choice) -> np.ndarray:
        """What a choice says of each clean image."""
        samples = self.shards(choice.feature).load("clean")
        return self.selector.labels(
            choice.pipeline.votes(samples, np.arange(len(samples.whole))), choice.rule
        )[:, 0]
