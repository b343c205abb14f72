"""This stores answers, Predictions and votes. Each file holds arrays, and a JSON index that describes them.

Later stages work from these alone, so a new threshold or a new comparison refits nothing and asks no model.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from eyechart.classify import Pair
from eyechart.classify.variant import Variant
from eyechart.core.folds import Votes
from eyechart.core.predictions import ByTraining, Predictions, Ranking
from eyechart.io.store import PathLike, write_arrays

Entry = tuple[Any, Sequence[np.ndarray]]  # A description, and the arrays that it describes.


def save_entries(path: PathLike, entries: Sequence[Entry]) -> None:
    index = np.frombuffer(json.dumps([(about, len(arrays)) for about, arrays in entries]).encode(), np.uint8)
    named = [("index", index)]
    for entry, (_, arrays) in enumerate(entries):
        named += [(f"{entry}/{place}", array) for place, array in enumerate(arrays)]
    write_arrays(path, named, compress=True)


def load_entries(path: PathLike) -> Iterator[Entry]:
    with np.load(path) as file:
        for entry, (about, count) in enumerate(json.loads(file["index"].tobytes())):
            yield about, [file[f"{entry}/{place}"] for place in range(count)]


def save_predictions(path: PathLike, trainings: ByTraining) -> None:
    entries = [
        ((training, mode, each.names, each.cross_validated), (each.ranking.classes, each.ranking.scores))
        for training, by_mode in trainings.items()
        for mode, each in by_mode.items()
    ]
    save_entries(path, entries)


def load_predictions(*paths: PathLike) -> ByTraining:
    """Load the predictions of one subject, whose modes may lie in several files."""
    trainings: dict[str, dict[str, Predictions]] = defaultdict(dict)
    entries = (entry for path in paths for entry in load_entries(path))
    for (training, mode, names, cross_validated), (classes, scores) in entries:
        trainings[training][mode] = Predictions(Ranking(classes, scores, tuple(names)), cross_validated)
    return trainings


def save_votes(path: PathLike, variants: Mapping[Variant, Votes]) -> None:
    save_entries(path, [(asdict(variant), votes) for variant, votes in variants.items()])


def vote_source(paths: Sequence[PathLike]) -> Callable[[Pair, str], dict[Variant, Votes]]:
    """Return a function that loads votes by pair and mode, from the files FEATURE/CLASSIFIER/MODE.npz."""
    files = {Path(path).with_suffix("").parts[-3:]: path for path in paths}
    return lambda pair, mode: load_votes(files[(*pair, mode)])


def load_votes(path: PathLike) -> dict[Variant, Votes]:
    return {Variant(**variant): Votes(*arrays) for variant, arrays in load_entries(path)}
