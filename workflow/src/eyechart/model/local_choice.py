"""The local candidates for the shipped model, and their inner folds.

Each task is the training side of an outer fold, or all the training data. Its inner folds give every
candidate's merit and threshold, and the networks of those folds together are the one that it ships.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from eyechart.core.predictions import Ranking
from eyechart.core.scores import inspection_merit
from eyechart.core.truth import Truth
from eyechart.local.cell_network import CellNetwork
from eyechart.local.examples import UPRIGHT, Examples
from eyechart.local.good_cells import GoodCells
from eyechart.local.locator import Locator, pooled, strengths
from eyechart.local.teaching import Teaching
from eyechart.local.threshold import at_false_alarms, weighed
from eyechart.model.calibration import ConfidenceFit, fit_confidence
from eyechart.settings.sections import Settings

FALSE_ALARMS = 0.05  # The default share for a model that has no defects to weigh them against.
GOOD_CELLS_LEAD = 0.02  # Distances to good cells must lead a network by this much merit to replace it.

Scorer = CellNetwork | GoodCells


class Trial(NamedTuple):
    """How one kind of scorer did in the inner folds of a task."""

    feature: str
    images: np.ndarray
    locator: Locator
    evidence: np.ndarray  # Out of fold: (images, versions, kinds).
    merit: float


@dataclass(frozen=True)
class LocalCandidates:
    """The candidates on one feature. Images are numbered as in the examples."""

    feature: str
    examples: Examples
    truth: Truth
    fold_of: np.ndarray
    good: int
    has_defects: bool  # Whether there are enough to learn from.
    settings: Settings
    _good_cells: dict[bytes, GoodCells] = field(default_factory=dict)

    def best(self, tasks: Sequence[np.ndarray], threads: int) -> list[Trial | None]:
        """Return the best candidate for the images of each task. Tasks share the fits that they can."""
        sides = {side.tobytes(): side for images in tasks for side, _ in self._inner(images)}
        kinds: list[type] = [CellNetwork] * self.has_defects + [GoodCells] * (len(self.truth.classes) == 2)
        keys = [(kind, key) for kind in kinds[::-1] for key in sides]
        fits = Parallel(threads, backend="threading")(
            delayed(self._fit)(kind, sides[key]) for kind, key in keys
        )
        scorers = dict(zip(keys, fits, strict=True))

        def trial(kind: type, images: np.ndarray) -> Trial | None:
            return self._trial(images, [scorers[kind, side.tobytes()] for side, _ in self._inner(images)])

        trials = (filter(None, (trial(kind, images) for kind in kinds)) for images in tasks)
        return [max(each, key=_handicapped, default=None) for each in trials]

    def calibration(self, trial: Trial) -> ConfidenceFit:
        """Whether a picture is unknown is told from the mean of its cells."""
        evidence = np.zeros((len(self.fold_of), *trial.evidence.shape[1:]))
        evidence[trial.images] = trial.evidence

        def attempt(train: np.ndarray, test: np.ndarray) -> Ranking:
            locator = self._located(trial.locator.scorer, evidence[train], train)
            return Ranking.of_scores(locator.scores(evidence[test]), self.truth.classes)

        return fit_confidence(attempt, self._means, self.truth, trial.images, self.settings, self.has_defects)

    @cached_property
    def _means(self) -> np.ndarray:
        return self.examples.cells[:, :UPRIGHT].mean(axis=2, dtype=np.float32)

    @cached_property
    def _kinds(self) -> np.ndarray:
        labels = self.truth.labels
        return np.where(labels == self.good, 0, labels + (labels < self.good))

    def _inner(self, images: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        folds = self.fold_of[images]
        return [(images[folds != fold], images[folds == fold]) for fold in np.unique(folds)]

    def _fit(self, kind: type, images: np.ndarray) -> Scorer | None:
        """There is no scorer if the images lack what it learns from."""
        is_good = self._kinds[images] == 0
        if not is_good.any() or (kind is CellNetwork and is_good.all()):
            return None
        if kind is GoodCells:
            return self._remembered(images)
        teaching = Teaching(self.examples, self._kinds, len(self.truth.classes) - 1, self.settings.seed)
        return teaching.fit(images, lambda: self._remembered(images))

    def _remembered(self, images: np.ndarray) -> GoodCells:
        good = images[self._kinds[images] == 0]
        if (key := good.tobytes()) not in self._good_cells:
            self._good_cells[key] = GoodCells.fit(self.examples, good, self.settings.seed)
        return self._good_cells[key]

    def _trial(self, images: np.ndarray, members: Sequence[Scorer | None]) -> Trial | None:
        if not members or None in members:
            return None
        evidence = np.zeros((len(self.fold_of), UPRIGHT, len(self.truth.classes) - 1))
        for member, (_, held) in zip(filter(None, members), self._inner(images), strict=True):
            evidence[held] = pooled(self.examples.each(member, held, UPRIGHT))
        networks = [each for each in members if isinstance(each, CellNetwork)]
        scorer = CellNetwork.mean_of(networks) if networks else self._remembered(images)
        locator = self._located(scorer, evidence[images], images)
        votes = locator.scores(evidence[images, :1]).argmax(axis=-1)
        return Trial(
            self.feature, images, locator, evidence[images], inspection_merit(votes, self.truth.take(images))
        )

    def _located(self, scorer: Scorer, evidence: np.ndarray, images: np.ndarray) -> Locator:
        clean, is_defective = strengths(evidence[:, 0]), self._kinds[images] > 0
        share = self.settings.local.false_alarms
        if not (self.has_defects and 0 < is_defective.sum() < len(images)):
            good = clean if is_defective.all() else clean[~is_defective]
            return Locator(scorer, self.good, *at_false_alarms(good, share or FALSE_ALARMS))
        slope, offset = weighed(clean, is_defective)
        if share:
            slope, offset = at_false_alarms(clean[~is_defective], share, slope)
        return Locator(scorer, self.good, slope, offset)


def _handicapped(trial: Trial) -> float:
    return trial.merit - GOOD_CELLS_LEAD * isinstance(trial.locator.scorer, GoodCells)
