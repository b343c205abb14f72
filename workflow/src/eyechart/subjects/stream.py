"""Streaming trained subjects: decode, degrade, ask in full batches, and keep only the answers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from eyechart.core.folds import subsample
from eyechart.core.predictions import CLEAN, ByMode, Predictions, Ranking
from eyechart.data.facts import Facts
from eyechart.degrade.pictures import Pictures
from eyechart.settings.sections import Settings
from eyechart.subjects.answers import Recorder
from eyechart.subjects.batches import BATCH, GPU_BATCH, batches, made_ahead
from eyechart.subjects.card import Card
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.probe import require_steady
from eyechart.subjects.subject import Subject
from eyechart.subjects.views import Views


@dataclass(frozen=True)
class Record:
    """One subject's answers. Those at level 1 are stored only under the mode `clean`."""

    card: Card
    answers: dict[str, np.ndarray]  # By mode: `ANSWER` (images, levels, views).
    words: set[str] = field(default_factory=set)

    @classmethod
    def joined(cls, parts: Sequence["Record"]) -> "Record":
        """Join records of several modes, and of consecutive images within a mode."""
        by_mode = defaultdict(list)
        for part in parts:
            for mode, array in part.answers.items():
                by_mode[mode].append(array)
        answers = {mode: np.concatenate(arrays) for mode, arrays in by_mode.items()}
        return cls(parts[0].card, answers, set().union(*(part.words for part in parts)))

    def rankings(self, facts: Facts, settings: Settings) -> dict[str, Ranking]:
        return Meaning.of(self.card, facts, settings.positive)(self.answers, self.words)

    def predictions(self, facts: Facts, settings: Settings) -> ByMode:
        """The answers as Predictions, with the clean picture as level 1 of every mode."""
        rankings, by_mode = self.rankings(facts, settings), {}
        for mode, ranking in rankings.items():
            images, levels, views = ranking.votes.shape
            ladder = Predictions(Ranking.blank((1, images, levels + (mode != CLEAN), views), ranking.names))
            shared = slice(views if 1 in settings.model.block_levels else 1)
            ladder.put(rankings[CLEAN][:, :, shared], levels=slice(1), views=shared)
            ladder.put(ranking, levels=slice(-levels, None))
            by_mode[mode] = ladder
        return by_mode


def screen(subject: Subject, pictures: Pictures, labels: Sequence[str], asked: np.ndarray) -> None:
    """Before the long work, refuse a subject that does not fit the data, and fail one whose answers vary."""
    meaning, pictures = Meaning.of(subject.card, pictures.facts), replace(pictures, frame=subject.card.frame)
    meaning.require_fit()
    subject.require_scale(pictures.facts.window)
    rows = np.flatnonzero(asked)
    rows = rows[subsample(np.asarray(labels)[rows], BATCH, BATCH, pictures.settings.seed)]  # Equal classes.
    clean = (((CLEAN, row, 0, 0), subject.prepare(pictures.original(row))) for row in rows.tolist())
    (_, batch), record = next(batches(clean, BATCH)), Recorder.of(subject.card, pictures.facts)
    answers = record(subject(batch), len(batch))
    meaning.require_fit(answers)
    if pictures.settings.model.probe:
        require_steady(subject, batch, answers, record)


def asked_rows(splits: Sequence[str], settings: Settings) -> np.ndarray:
    """Whether each image is shown. The training side of a split serves only to tune a rectifier."""
    return (np.asarray(splits) != "train") | settings.model.rectify


@dataclass(frozen=True)
class Stream:
    """Shows pictures to subjects. Those that are fed alike share their pictures, which are made once."""

    subjects: Sequence[Subject]
    pictures: Pictures
    threads: int = 1
    # It counts images for each way of feeding.
    progress: Callable[[int, int], Any] = lambda done, total: None

    def screen(self, labels: Sequence[str], asked: np.ndarray) -> None:
        for subject in self.subjects:
            screen(subject, self.pictures, labels, asked)

    def __call__(self, modes: Sequence[str], rows: Sequence[int], asked: np.ndarray) -> list[Record]:
        """A record for each subject, of the `rows` of the manifest. Only the `asked` ones are shown."""
        alike = defaultdict(list)
        for subject in self.subjects:
            alike[subject.card.frame, subject.fill, subject.prepare].append(subject)
        shown, records = [(index, row) for index, row in enumerate(rows) if asked[row]], dict[str, Record]()
        done, total = count(1), len(shown) * len(alike)
        for (frame, fill, prepare), subjects in alike.items():
            views = Views(replace(self.pictures, frame=frame), modes, fill, prepare)
            records |= self._ask(subjects, views, shown, len(rows), lambda: self.progress(next(done), total))
        return [records[subject.card.name] for subject in self.subjects]

    def _ask(
        self,
        subjects: Sequence[Subject],
        views: Views,
        shown: Sequence[tuple[int, int]],
        images: int,
        advance: Callable[[], Any],
    ) -> dict[str, Record]:
        recorders = [Recorder.of(subject.card, self.pictures.facts) for subject in subjects]
        records = [
            Record(subject.card, views.blank(images), each.words)
            for subject, each in zip(subjects, recorders, strict=True)
        ]
        size = GPU_BATCH if all(str(subject.card.device).startswith("GPU") for subject in subjects) else BATCH
        with closing(made_ahead(views.of, shown, self.threads, advance)) as pictures:
            for places, batch in batches(pictures, size):
                mode, index = places[0][0], tuple(np.array([place[1:] for place in places]).T)
                for subject, recorder, record in zip(subjects, recorders, records, strict=True):
                    record.answers[mode][index] = recorder(subject(batch), len(batch))
        return {record.card.name: record for record in records}
