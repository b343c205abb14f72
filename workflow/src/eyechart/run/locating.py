"""The stage that tries the local candidates, and scores those that beat the pipelines."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from eyechart.core.cells import CELL, local_shape
from eyechart.core.folds import Folds, deal, subsample
from eyechart.core.predictions import CLEAN, ByMode, Ranking
from eyechart.core.truth import Outcomes, Truth
from eyechart.data.masks import read_mask
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.features.extractor import cell_extractor
from eyechart.local.background import background_class
from eyechart.local.examples import UPRIGHT, Versions
from eyechart.measures import measure
from eyechart.model.calibration import ConfidenceFit
from eyechart.model.local_choice import LocalCandidates, Trial
from eyechart.model.model import Model

LEAD = 0.02  # The merit by which a local model must lead. With `good`, a pipeline must, as it has no map.
MOST_VALUES = 2**29  # The examples hold about this many numbers, which take 1 GB.
MOST_IMAGES, LEAST_IMAGES = 1500, 100
FEWEST_CELLS = 16  # Smaller pictures are not searched, unless there is a `good` class.
MEASURED_IMAGES = 200  # These many tell the range of the degradation measures.
BATCH = 8


class Fitted(NamedTuple):
    """A model, and what its inner folds made of the images that it was trained on."""

    model: Model
    calibration: ConfidenceFit
    from_masks: bool = False


class Located(NamedTuple):
    """A local model's answers to one image."""

    rankings: dict[str, Ranking]  # By mode: (levels, views).
    unknown: bool
    chances: np.ndarray  # The map of the clean picture.


@dataclass(frozen=True)
class Locating:
    features: Sequence[str]
    truth: Truth
    folds: Folds
    manifest: pd.DataFrame
    files: Pictures  # Its frame is not used.
    threads: int = 1

    @cached_property
    def pictures(self) -> Pictures:
        sizes = self.manifest[["height", "width"]].to_numpy()[self.folds.trainable()]
        return replace(
            self.files, frame=Frame("resize", local_shape(sizes, self.files.settings.local.pixels))
        )

    @cached_property
    def has_defects(self) -> bool:
        """Whether enough sources of defects may be trained on."""
        training = self.truth.take(self.folds.trainable())
        defective = training.sources[training.labels != self.truth.good]
        return self.truth.good is None or len(np.unique(defective)) >= self.files.settings.folds

    def winners(self, tasks: Sequence[np.ndarray], rivals: Sequence[float]) -> list[Fitted | None]:
        """Return a local model for each task's rows, where one beats the merit of its best pipeline."""
        is_inspection = self.truth.good is not None
        bars = [
            merit + (-LEAD if is_inspection else LEAD)
            if self.has_defects and not self.files.settings.local.false_alarms
            else -math.inf
            for merit in rivals
        ]
        best: list[Fitted | None] = [None] * len(tasks)
        has_room = is_inspection or math.prod(self.pictures.frame.shape) >= FEWEST_CELLS * CELL**2
        for feature in self.features if has_room and min(bars) < 1 and self._good is not None else ():
            rows, candidates = self._candidates(feature)
            trials = candidates.best([np.flatnonzero(np.isin(rows, each)) for each in tasks], self.threads)
            for index, trial in enumerate(trials):
                if trial and trial.merit > bars[index]:
                    best[index], bars[index] = self._fitted(candidates, trial), trial.merit
        return best

    def mask(self, row: int) -> np.ndarray | None:
        """An empty mask tells nothing of where a defect is."""
        mask = read_mask(path) if (path := self.manifest["mask"].iloc[row]) else None
        return mask if mask is not None and mask.any() else None

    def examine(self, model: Model, rows: np.ndarray, like: ByMode) -> Iterator[Located]:
        """Show a model each image at every level that the predictions `like` have."""
        levels = {mode: range(1 + (mode != CLEAN), 1 + each.votes.shape[2]) for mode, each in like.items()}
        boxes = model.blocks.boxes(*model.shape)

        def one(row: int) -> Located:
            made = self.pictures.of(row, levels)
            clean, (unknown,), (chances,) = model.locate(made.pop(CLEAN), boxes)
            rankings = {CLEAN: clean}
            for mode, pictures in made.items():
                rankings[mode] = Ranking.blank((1 + len(pictures), len(boxes)), model.classes)
                rankings[mode][:1] = clean
                for start in range(0, len(pictures), BATCH):
                    rankings[mode][1 + start : 1 + start + BATCH] = model.locate(
                        pictures[start : start + BATCH], boxes
                    )[0]
            return Located(rankings, unknown, chances)

        return Parallel(self.threads, backend="threading", return_as="generator")(
            map(delayed(one), rows.tolist())
        )

    def outcomes(self, rows: np.ndarray, answers: Sequence[Located]) -> Outcomes:
        clean = [each.rankings[CLEAN].whole[0] for each in answers]
        columns = (
            [each.votes for each in clean],
            [each.scores[0] for each in clean],
            [each.unknown for each in answers],
        )
        return Outcomes(self.truth.take(rows), *map(np.array, columns))

    @property
    def good_label(self) -> str:
        return "" if self._good is None else self.truth.classes[self._good]

    @cached_property
    def _good(self) -> int | None:
        rows = self.folds.trainable()
        has_mask = [self.truth.good is None and self.mask(row) is not None for row in rows.tolist()]
        return background_class(self.truth.take(rows), np.array(has_mask))

    @cached_property
    def _versions(self) -> Versions:
        return Versions(self.pictures, self.mask, mirrored=self.has_defects)

    def _candidates(self, feature: str) -> tuple[np.ndarray, LocalCandidates]:
        """Describe as many training images as there is room for, with equal shares for good and defective."""
        assert self._good is not None
        settings, rows = self.files.settings, self.folds.trainable()
        describe = cell_extractor(feature, settings.custom.own_features)
        size = len(self._versions) * describe(self.pictures.original(rows[0])[None]).size
        most = int(np.clip(MOST_VALUES // size, LEAST_IMAGES, MOST_IMAGES))
        rows = rows[subsample(self.truth.labels[rows], most, most // 2, settings.seed)]
        truth = self.truth.take(rows)
        fold_of = (
            self.folds.outer[0, rows]
            if self.folds.cross_validated
            else deal(truth, settings.folds, settings.seed)
        )
        examples = self._versions.described(describe, rows, self.threads)
        return rows, LocalCandidates(
            feature, examples, truth, fold_of, self._good, self.has_defects, settings
        )

    def _fitted(self, candidates: LocalCandidates, trial: Trial) -> Fitted:
        calibration, settings, facts = candidates.calibration(trial), self.files.settings, self.files.facts
        model = Model(
            classes=list(self.truth.classes),
            positive=self.truth.positive,
            framing=self.pictures.frame.framing,
            shape=list(self.pictures.frame.shape),
            colour=facts.colour,
            white=facts.white,
            black=facts.black or 0,
            feature=trial.feature,
            pipeline=trial.locator,
            blocks=settings.block_layout,
            rule=None,
            measure_range=self._measure_range,
            confidence=calibration.confidence,
            custom=settings.custom.own_features,
        )
        defective = trial.images[candidates.truth.labels[trial.images] != self._good]
        return Fitted(model, calibration, bool(candidates.examples.marked[defective].any()))

    @cached_property
    def _measure_range(self) -> np.ndarray:
        rows = self.folds.trainable()[:MEASURED_IMAGES]  # The order of the rows is random.
        measures = np.concatenate([measure(self._versions.of(row)[0][:UPRIGHT]) for row in rows.tolist()])
        return np.stack([measures.min(axis=0), measures.max(axis=0)])
