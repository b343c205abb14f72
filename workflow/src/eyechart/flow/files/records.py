"""The answers of trained subjects on disk: a file per mode and shard, with a record for each subject."""

from collections.abc import Sequence
from itertools import islice

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from eyechart.flow.files.predictions import load_entries, save_entries
from eyechart.io.store import PathLike
from eyechart.subjects.card import Card
from eyechart.subjects.stream import Record


def save_records(path: PathLike, records: Sequence[Record]) -> None:
    entries = []
    for record in records:
        about = to_jsonable_python(record.card), list(record.answers), sorted(record.words)
        entries.append((about, list(record.answers.values())))
    save_entries(path, entries)


def load_record(paths: Sequence[PathLike], subject: int) -> Record:
    parts = []
    for path in paths:
        (card, modes, words), arrays = next(islice(load_entries(path), subject, None))
        answers = dict(zip(modes, arrays, strict=True))
        parts.append(Record(TypeAdapter(Card).validate_python(card), answers, set(words)))
    return Record.joined(parts)
