"""Matching the classes of the data to those of a model: by name, by WordNet id, or by index."""

import csv
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eyechart.errors import InputError, nearest, some_of


class Known(NamedTuple):
    """One class of a model."""

    name: str
    synonyms: Sequence[str] = ()
    wordnet: str = ""


class Matching(NamedTuple):
    names: tuple[str, ...]  # The data's classes, then those that only the model has.
    places: np.ndarray  # Where in `names` each of the model's classes is.


@functools.cache
def imagenet() -> list[Known]:
    """The 1,000 classes of ILSVRC 2012, in the order that networks use. Ids and names are WordNet 3.0's."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        rows = [(row["wordnet"], row["names"].split(", ")) for row in csv.DictReader(file)]
    return [Known(names[0], names, wordnet) for wordnet, names in rows]


def imagenet_of_width(width: int) -> list[Known] | None:
    """Some networks have a class for the background in front."""
    return {1000: imagenet(), 1001: [Known("background"), *imagenet()]}.get(width)


def described(names: Sequence[str]) -> list[Known]:
    """A model's classes. If they are ImageNet's, each gains its synonyms and its WordNet id."""
    usual = imagenet_of_width(len(names)) or []
    agree = sum(
        bool(_spellings(Known(name)) & _spellings(each)) for name, each in zip(names, usual, strict=False)
    )
    if agree < 0.9 * len(names):
        return [Known(name) for name in names]
    return [each._replace(synonyms=[*each.synonyms, name]) for name, each in zip(names, usual, strict=True)]


def is_numbered(names: Sequence[str]) -> bool:
    return bool(names) and all(re.fullmatch(r"[+-]?\d+", name) for name in names)


def match(data: Sequence[str], known: Sequence[Known], owner: str) -> Matching:
    found = by_name(data, known)
    if is_numbered(data) and not is_numbered([each.name for each in known]) and not all(found.values()):
        found = {name: [int(name)] if 0 <= int(name) < len(known) else [] for name in data}
    if missing := [name for name in data if not found[name]]:
        raise InputError(
            f"{owner}: none of its {len(known)} classes is {some_of(map(repr, missing))}. "
            f"{nearest(missing[0], [each.name for each in known])} "
            "Rename the folders or labels, or give the model's classes as model.classes in a config."
        )
    for name, fits in found.items():
        if len(fits) > 1:
            choices = " or ".join(
                known[index].wordnet or f"{index} ({known[index].name})" for index in fits[:5]
            )
            raise InputError(f"{owner}: the class {name!r} is ambiguous. Name it {choices}.")
    places = {fits[0]: place for place, fits in enumerate(found.values())}
    if twins := [name for place, name in enumerate(data) if places[found[name][0]] != place]:
        other = data[places[found[twins[0]][0]]]
        raise InputError(f"{owner}: {twins[0]!r} and {other!r} are the same one of its classes")
    others = [index for index in range(len(known)) if index not in places]
    taken = Counter([*data, *(known[index].name for index in others)])
    names = [
        known[index].name + (f" ({known[index].wordnet or index})" if taken[known[index].name] > 1 else "")
        for index in others
    ]
    places |= {index: place for place, index in enumerate(others, len(data))}
    return Matching((*data, *names), np.array([places[index] for index in range(len(known))], np.int32))


def by_name(data: Sequence[str], known: Sequence[Known]) -> dict[str, list[int]]:
    """For each class of the data, the model's classes that fit it best."""
    exact, loose = defaultdict(list), defaultdict(list)
    for index, each in enumerate(known):
        for name in {each.name, *each.synonyms}:
            exact[name].append(index)
        for spelling in _spellings(each):
            loose[spelling].append(index)
    return {name: exact[name] or loose[_folded(name)] for name in data}


def _spellings(known: Known) -> set[str]:
    names = [known.name, *known.name.split(","), *known.synonyms, known.wordnet]
    return {_folded(name) for name in names if name.strip()}


def _folded(name: str) -> str:
    """Without regard to letter case, separators and leading zeros. A WordNet id stands for the whole name."""
    if wordnet := re.match(r"n\d{8}\b", name := re.sub(r"[\s_-]+", " ", name).strip().casefold()):
        return wordnet[0]
    return str(int(name)) if name.isdecimal() else name
