"""Showing a tested subject further pictures: its images under one more condition, or others altogether."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eyechart.core.folds import subsample
from eyechart.core.predictions import Ranking
from eyechart.core.truth import scored_rows
from eyechart.degrade.chains import Mixture
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import TRIAL, Pictures
from eyechart.subjects.batches import BATCH
from eyechart.subjects.stream import Record, Stream
from eyechart.subjects.subject import Subject

if TYPE_CHECKING:
    from eyechart.model import Model

MOST_IMAGES = 1000  # A trial uses at most this many.
UNCHANGED: Mixture = [({}, 1)]


@dataclass(frozen=True)
class ModelTrials:
    open_subject: Callable[[], Subject]
    record: Record  # Its earlier answers help to tell what the new ones mean.
    pictures: Pictures
    threads: int = 1

    def under(self, mixture: Mixture, asked: np.ndarray) -> Ranking:
        return self._ask(replace(self.pictures, mixture=mixture), asked)

    def on(self, read: Callable[[int], np.ndarray], count: int) -> Ranking:
        return self._ask(replace(self.pictures, read=read, mixture=UNCHANGED), np.ones(count, bool))

    def _ask(self, pictures: Pictures, asked: np.ndarray) -> Ranking:
        models = pictures.settings.model.model_copy(update={"block_levels": [1]})
        pictures = replace(pictures, settings=pictures.settings.model_copy(update={"model": models}))
        (new,) = Stream([self.open_subject()], pictures, self.threads)([TRIAL], range(len(asked)), asked)
        return Record.joined([self.record, new]).rankings(pictures.facts, pictures.settings)[TRIAL][:, 0, 0]


@dataclass(frozen=True)
class PipelineTrials:
    """A run's image goes to the model of the fold that never saw it, and any other to the shipped one."""

    open_models: Callable[[], Sequence["Model"]]  # Those of the folds, and then the shipped one.
    folds: np.ndarray  # The outer fold of each image.
    pictures: Pictures

    def under(self, mixture: Mixture, asked: np.ndarray) -> Ranking:
        return self._ask(replace(self.pictures, mixture=mixture), np.where(asked, self.folds, -1))

    def on(self, read: Callable[[int], np.ndarray], count: int) -> Ranking:
        shipped = np.full(count, len(self.open_models()) - 1)
        return self._ask(replace(self.pictures, read=read, mixture=UNCHANGED), shipped)

    def _ask(self, pictures: Pictures, model_of: np.ndarray) -> Ranking:
        models = self.open_models()
        ranking = Ranking.blank(model_of.shape, models[0].classes)
        for number, model in enumerate(models):
            rows = np.flatnonzero(model_of == number)
            own = replace(pictures, frame=Frame(model.framing, model.shape)) if model.is_local else pictures
            for start in range(0, len(rows), BATCH):
                batch = [own.of(row, {TRIAL: [2]})[TRIAL] for row in rows[start : start + BATCH].tolist()]
                ranking[rows[start : start + BATCH]] = model.examine(np.concatenate(batch)).ranking
        return ranking


def tried_images(manifest: pd.DataFrame, seed: int) -> np.ndarray:
    """Tell for each image whether trials use it. The classes get equal shares, as far as they can."""
    rows = scored_rows(manifest)
    rows = rows[subsample(manifest["label"].to_numpy(object)[rows], MOST_IMAGES, MOST_IMAGES, seed)]
    return np.isin(np.arange(len(manifest)), rows)
