"""The answers of trained subjects on disk: a file per mode and shard, with a record for each subject."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice

from eyechart.evaluate.stream import Record
from eyechart.flow.kept import load_entries, save_entries
from eyechart.store import PathLike
from eyechart.subjects.subject import Card


def save_records(path: PathLike, records: Sequence[Record]) -> None:
    save_entries(
        path,
        [
            ((asdict(each.card), list(each.answers), sorted(each.words)), list(each.answers.values()))
            for each in records
        ],
    )


def load_record(paths: Sequence[PathLike], subject: int) -> Record:
    parts = []
    for path in paths:
        (card, modes, words), arrays = next(islice(load_entries(path), subject, None))
        parts.append(Record(Card.of_json(card), dict(zip(modes, arrays, strict=True)), set(words)))
    return Record.joined(parts)
