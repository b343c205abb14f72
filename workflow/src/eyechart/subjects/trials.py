"""Showing a tested subject one more condition, as the search for its limits does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from eyechart.core.predictions import ABSENT
from eyechart.degrade.chains import Chain
from eyechart.degrade.pictures import TRIAL, Pictures
from eyechart.subjects.stream import BATCH, Record, Stream
from eyechart.subjects.subject import Subject

if TYPE_CHECKING:
    from eyechart.model import Model


@dataclass(frozen=True)
class ModelTrials:
    """A trained model's labels (images,) under a chain, for the rows that are asked."""

    open_subject: Callable[[], Subject]
    record: Record  # Its earlier answers help to tell what the new ones mean.
    pictures: Pictures
    threads: int = 1

    def __call__(self, chain: Chain, asked: np.ndarray) -> np.ndarray:
        pictures = self.pictures.under(chain)
        models = pictures.settings.model.model_copy(update={"block_levels": [1]})
        pictures = replace(pictures, settings=pictures.settings.model_copy(update={"model": models}))
        (new,) = Stream([self.open_subject()], pictures, self.threads)([TRIAL], range(len(asked)), asked)
        by_mode = Record.joined([self.record, new]).predictions(pictures.facts, pictures.settings)
        return by_mode[TRIAL].labels[0, :, 1]


@dataclass(frozen=True)
class PipelineTrials:
    """The same for a cross-validated pipeline. Each image goes to the model of the fold that never saw it."""

    open_models: Callable[[], Sequence["Model"]]
    folds: np.ndarray  # The outer fold of each image.
    pictures: Pictures

    def __call__(self, chain: Chain, asked: np.ndarray) -> np.ndarray:
        labels = np.full(len(asked), ABSENT)
        for fold, model in enumerate(self.open_models()):
            rows, pictures = np.flatnonzero(asked & (self.folds == fold)), self.pictures.under(chain)
            for start in range(0, len(rows), BATCH):
                batch = [
                    pictures.of(row, {TRIAL: [2]})[TRIAL] for row in rows[start : start + BATCH].tolist()
                ]
                labels[rows[start : start + BATCH]] = model.examine(np.concatenate(batch)).ranking.votes
        return labels
