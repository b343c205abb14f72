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


class ModelClass(NamedTuple):
    """One class of a model."""

    name: str
    synonyms: Sequence[str] = ()
    wordnet: str = ""


class Matching(NamedTuple):
    names: tuple[str, ...]  # The data's classes, then those that only the model has.
    places: np.ndarray  # Where in `names` each of the model's classes is.


@functools.cache
def imagenet() -> list[ModelClass]:
    """The 1,000 classes of ILSVRC 2012, in the order that networks use. Ids and names are WordNet 3.0's."""
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        rows = [(row["wordnet"], row["names"].split(", ")) for row in csv.DictReader(file)]
    return [ModelClass(names[0], names, wordnet) for wordnet, names in rows]


def imagenet_of_width(width: int) -> list[ModelClass] | None:
    """ImageNet's classes, if `width` scores fit them. Some networks put a class for the background first."""
    return {1000: imagenet(), 1001: [ModelClass("background"), *imagenet()]}.get(width)


def described(names: Sequence[str]) -> list[ModelClass]:
    """A model's classes. If they are ImageNet's, each gains its synonyms and its WordNet id."""
    usual = imagenet_of_width(len(names)) or []
    pairs = list(zip(names, usual, strict=False))
    if sum(bool(_spellings(ModelClass(name)) & _spellings(each)) for name, each in pairs) < 0.9 * len(names):
        return [ModelClass(name) for name in names]
    return [each._replace(synonyms=[*each.synonyms, name]) for name, each in pairs]


def is_numbered(names: Sequence[str]) -> bool:
    return bool(names) and all(re.fullmatch(r"[+-]?\d+", name) for name in names)


def match(data: Sequence[str], known: Sequence[ModelClass], owner: str) -> Matching:
    fitting = by_name(data, known)
    if is_numbered(data) and not is_numbered([each.name for each in known]) and not all(fitting.values()):
        fitting = {name: [int(name)] if 0 <= int(name) < len(known) else [] for name in data}
    if missing := [name for name in data if not fitting[name]]:
        raise InputError(
            f"{owner}: none of its {len(known)} classes is {some_of(map(repr, missing))}. "
            f"{nearest(missing[0], [each.name for each in known])} "
            "Rename the folders or labels, or give the model's classes as model.classes in a config."
        )
    for name, fits in fitting.items():
        if len(fits) > 1:
            choices = [known[index].wordnet or f"{index} ({known[index].name})" for index in fits[:5]]
            raise InputError(f"{owner}: the class {name!r} is ambiguous. Name it {' or '.join(choices)}.")
    places = {fits[0]: place for place, fits in enumerate(fitting.values())}
    if twins := [name for place, name in enumerate(data) if places[fitting[name][0]] != place]:
        other = data[places[fitting[twins[0]][0]]]
        raise InputError(f"{owner}: {twins[0]!r} and {other!r} are the same one of its classes")
    others = [index for index in range(len(known)) if index not in places]
    taken = Counter([*data, *(known[index].name for index in others)])
    names = [
        known[index].name + (f" ({known[index].wordnet or index})" if taken[known[index].name] > 1 else "")
        for index in others
    ]
    places |= {index: place for place, index in enumerate(others, len(data))}
    return Matching((*data, *names), np.array([places[index] for index in range(len(known))], np.int32))


def by_name(data: Sequence[str], known: Sequence[ModelClass]) -> dict[str, list[int]]:
    """For each class of the data, the model's classes that fit it best."""
    exact, loose = defaultdict(list), defaultdict(list)
    for index, each in enumerate(known):
        for name in {each.name, *each.synonyms}:
            exact[name].append(index)
        for spelling in _spellings(each):
            loose[spelling].append(index)
    return {name: exact[name] or loose[_folded(name)] for name in data}


def known_as(labels: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """For each of the labels that clearly is one of the names in a ranking, that name."""
    usual = {each.name: each for each in imagenet_of_width(len(names)) or ()}
    fitting = by_name(labels, [usual.get(name, ModelClass(name)) for name in names])
    return {label: names[fits[0]] for label, fits in fitting.items() if len(fits) == 1}


def _spellings(known: ModelClass) -> set[str]:
    names = [known.name, *known.name.split(","), *known.synonyms, known.wordnet]
    return {_folded(name) for name in names if name.strip()}


def _folded(name: str) -> str:
    """Drop letter case, separators and needless zeros. A WordNet id stands for the whole name."""
    if wordnet := re.match(r"n\d{8}\b", name := re.sub(r"[\s_-]+", " ", name).strip().casefold()):
        return wordnet[0]
    return str(int(number[1])) if (number := re.fullmatch(r"(\d+)(\.0+)?", name)) else name
