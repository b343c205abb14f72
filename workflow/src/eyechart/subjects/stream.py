"""Streaming trained subjects: decode, degrade, ask in full batches, and keep only the answers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from eyechart.core.blocks import Fill, block_indices, crop
from eyechart.core.folds import subsample
from eyechart.core.pixels import with_channels
from eyechart.core.predictions import CLEAN, ByMode, Predictions, Ranking
from eyechart.data.facts import Facts
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.settings.sections import Settings
from eyechart.subjects.answers import ANSWER, Recorder
from eyechart.subjects.card import Card
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.probe import require_steady
from eyechart.subjects.subject import Subject

BATCH = 32
BATCH_PIXELS = BATCH * 512**2  # Larger pictures come in smaller batches.
Place = tuple[str, int, int, int]  # A mode, and the image, level and view within its array.
Advance = Callable[[], Any]  # It is called once for each image that is done.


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
    clean = (((CLEAN, row, 0, 0), pictures.original(row)) for row in rows.tolist())
    _, batch = next(_batches(clean))
    answers = Recorder(subject.card.name)(subject(batch), len(batch))
    meaning.require_fit(answers)
    if pictures.settings.model.probe:
        require_steady(subject, batch, answers)


def asked_rows(splits: Sequence[str], settings: Settings) -> np.ndarray:
    """Whether each image is shown. The training side of a split serves only to tune a rectifier."""
    return (np.asarray(splits) != "train") | settings.model.rectify


@dataclass(frozen=True)
class Stream:
    """Shows pictures to subjects. Those with the same frame share their pictures, which are made once."""

    subjects: Sequence[Subject]
    pictures: Pictures
    threads: int = 1
    progress: Callable[[int, int], Any] = lambda done, total: None  # It counts images per mode and frame.

    @property
    def _by_frame(self) -> dict[tuple[Frame, Fill], list[Subject]]:
        groups = defaultdict(list)
        for subject in self.subjects:
            groups[subject.card.frame, subject.fill].append(subject)
        return groups

    def screen(self, labels: Sequence[str], asked: np.ndarray) -> None:
        for subject in self.subjects:
            screen(subject, self.pictures, labels, asked)

    def __call__(self, modes: Sequence[str], rows: Sequence[int], asked: np.ndarray) -> list[Record]:
        """A record for each subject, of the `rows` of the manifest. Only the `asked` ones are shown."""
        done, total = count(1), int(asked[rows].sum()) * len(modes) * len(self._by_frame)
        by_mode = [self._ask(mode, rows, asked, lambda: self.progress(next(done), total)) for mode in modes]
        return [Record.joined(parts) for parts in zip(*by_mode, strict=True)]

    def _ask(self, mode: str, rows: Sequence[int], asked: np.ndarray, advance: Advance) -> list[Record]:
        records = {}
        for (frame, fill), subjects in self._by_frame.items():
            views = _Views(replace(self.pictures, frame=frame), mode, fill)
            recorders = [Recorder(subject.card.name) for subject in subjects]
            for subject, recorder in zip(subjects, recorders, strict=True):
                records[subject.card.name] = Record(subject.card, views.blank(len(rows)), recorder.words)
            for places, batch in _batches(self._render(views, rows, asked, advance)):
                for subject, recorder in zip(subjects, recorders, strict=True):
                    answers = recorder(subject(batch), len(batch))
                    for (name, *index), answer in zip(places, answers, strict=True):
                        records[subject.card.name].answers[name][tuple(index)] = answer
        return [records[subject.card.name] for subject in self.subjects]

    def _render(
        self, views: "_Views", rows: Sequence[int], asked: np.ndarray, advance: Advance
    ) -> Iterator[tuple[Place, np.ndarray]]:
        """Make the pictures of a few images at a time, so that the subject has the cores in between."""
        shown, step = [(index, row) for index, row in enumerate(rows) if asked[row]], 4 * self.threads
        with ThreadPoolExecutor(self.threads) as pool:
            for start in range(0, len(shown), step):
                for pictures in list(pool.map(views.of, *zip(*shown[start : start + step], strict=True))):
                    yield from pictures
                    advance()


class _Views:
    """The pictures of a mode, and the blocks of those that are cut."""

    def __init__(self, pictures: Pictures, mode: str, fill: Fill):
        settings = pictures.settings
        self._pictures, self._fill = pictures, fill
        self._boxes = settings.block_layout.boxes(*pictures.frame.shape)
        self._levels = {each: pictures.own_levels(each) for each in pictures.with_relations(mode)}
        cut = settings.model.block_levels if pictures.facts.classes else []  # Verdicts need labels.
        self._cut = {
            each: np.isin(levels, block_indices(each, cut, levels[-1]) + 1)
            for each, levels in self._levels.items()
        }

    def blank(self, images: int) -> dict[str, np.ndarray]:
        return {
            mode: np.zeros((images, len(cut), len(self._boxes) if cut.any() else 1), ANSWER)
            for mode, cut in self._cut.items()
        }

    def of(self, index: int, row: int) -> list[tuple[Place, np.ndarray]]:
        pictures = []
        for mode, levels in self._pictures.of(row, self._levels).items():
            for level, picture in enumerate(levels):
                pictures.append(((mode, index, level, 0), picture))
                for view, box in enumerate(self._boxes[1:] if self._cut[mode][level] else (), 1):
                    block = self._fill(crop(picture[None], box)[0], picture.shape[:2])
                    pictures.append(((mode, index, level, view), block))
        return pictures


def _batches(pictures: Iterator[tuple[Place, np.ndarray]]) -> Iterator[tuple[Sequence[Place], np.ndarray]]:
    """Collect pictures into RGB batches of one size. Only the last batch of each size is not full."""
    waiting: dict[tuple[int, ...], dict[Place, np.ndarray]] = defaultdict(dict)
    for place, picture in pictures:
        queue = waiting[picture.shape]
        queue[place] = picture
        if len(queue) == BATCH or len(queue) * picture.shape[0] * picture.shape[1] >= BATCH_PIXELS:
            yield _batch(waiting.pop(picture.shape))
    yield from map(_batch, waiting.values())


def _batch(queue: Mapping[Place, np.ndarray]) -> tuple[Sequence[Place], np.ndarray]:
    return list(queue), with_channels(np.stack(list(queue.values())), colour=True)
