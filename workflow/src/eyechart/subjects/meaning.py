"""From a subject's recorded answers to a ranking of classes, by one rule for the whole run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.core.predictions import ABSENT, Ranking
from eyechart.data.facts import Facts
from eyechart.errors import InputError, some_of
from eyechart.subjects.answers import Said, word_key
from eyechart.subjects.card import Card
from eyechart.subjects.classes import (
    Known,
    Matching,
    by_name,
    described,
    imagenet,
    imagenet_of_width,
    is_numbered,
    match,
)

_ASK = "Give the order of its classes as model.classes in a config."


@dataclass(frozen=True)
class Meaning:
    card: Card
    classes: Sequence[str]  # Of the data; none for images without labels.
    positive: str | None = None
    sampled: Collection[str] = ()  # Those that a sample holds. They are the truth's, and so come first.

    @classmethod
    def of(cls, card: Card, facts: Facts, positive: str | None = None) -> "Meaning":
        return cls(card, facts.all_classes, positive, facts.classes)

    def require_fit(self, answers: np.ndarray | None = None) -> None:
        """Refuse early what the class names, or the scores of a first batch, already rule out."""
        if answers is not None and answers["kind"][0] == Said.SCORES:
            self._columns(int(answers["width"][0]))
        elif self.card.classes:
            self._match(described(self.card.classes))

    def __call__(self, answers: Mapping[str, np.ndarray], words: Collection[str]) -> dict[str, Ranking]:
        """Rankings of the same shapes as the arrays of `ANSWER`."""
        asked = {key: each["kind"] != Said.NOTHING for key, each in answers.items()}
        read = self._read(np.concatenate([answers[key][asked[key]] for key in answers]), sorted(words))
        order = np.argsort([name not in self.sampled for name in read.names], kind="stable")
        moved = np.append(np.argsort(order), ABSENT)[read.classes]
        read = Ranking(moved, read.scores, tuple(read.names[index] for index in order))
        found, start = {}, 0
        for key, chosen in asked.items():
            found[key] = Ranking.blank(chosen.shape, read.names)
            found[key][chosen] = read[start : start + chosen.sum()]
            start += chosen.sum()
        return found

    def _read(self, said: np.ndarray, words: Sequence[str]) -> Ranking:
        kinds, widths = set(np.unique(said["kind"]).tolist()), np.unique(said["width"])
        if len(widths) > 1 or (len(kinds) > 1 and kinds != {Said.INTEGER, Said.REAL}):
            raise InputError(f"{self.card.name}: its answers change in kind or in their number of scores")
        if kinds == {Said.SCORES}:
            return self._scores(said, int(widths[0]))
        if kinds == {Said.WORD}:
            keys = np.array([word_key(word) for word in words])
            order = np.argsort(keys)
            return self._labels(words, order[np.searchsorted(keys[order], said["word"])])
        numbers, which = np.unique(said["number"], return_inverse=True)
        two = len(self.card.classes or self.classes or "01") == 2
        if (numbers % 1).any() or (two and kinds == {Said.REAL} and set(numbers) <= {0, 1}):
            return self._one_score(said["number"])
        return self._numbers(numbers.astype(int).tolist(), which)

    def _scores(self, said: np.ndarray, width: int) -> Ranking:
        """Scores that all lie between 0 and 1 are probabilities, and any others are logits."""
        names, places = self._columns(width)
        ranked = said["best"] != ABSENT
        scores = said["scores"].clip(0, 1) if said["bounded"].all() else said["softmax"]
        return Ranking(
            np.where(ranked, places[said["best"]], ABSENT), np.where(ranked, scores, np.nan), names
        )

    def _one_score(self, values: np.ndarray) -> Ranking:
        """The probability or the logit of the positive class, or else of the second."""
        if len(self.card.classes or self.classes or "01") != 2:
            raise InputError(
                f"{self.card.name}: gave one score an image; return labels, or one score a class"
            )
        names, places = self._columns(2)
        chance = values if 0 <= values.min() <= values.max() <= 1 else (1 + np.tanh(values / 2)) / 2
        meant = places[1] if self.positive is None else names.index(self.positive)
        scores = np.empty((len(values), 2))
        scores[:, meant], scores[:, 1 - meant] = chance, 1 - chance
        return Ranking.of_scores(scores, names)

    def _numbers(self, numbers: Sequence[int], which: np.ndarray) -> Ranking:
        """Whole numbers name the classes that are called so, or else they are positions."""
        order, words = self.card.classes or self.classes, [str(number) for number in numbers]
        if not order:
            return self._labels(words, which)
        within = 0 <= numbers[0] <= numbers[-1] < len(order)
        if is_numbered(order):
            named = set(numbers) <= set(map(int, order))
            if (
                named
                and within
                and any(int(order[number]) != number for number in numbers)
                and self._in_doubt(order)
            ):
                raise InputError(
                    f"{self.card.name}: its answers {some_of(numbers)} could be the classes of those names, "
                    f"or positions among {some_of(order)}. Return the labels as text, or return scores."
                )
            if named or not within:
                return self._labels(words, which)
        width = len(order) if self.card.classes or numbers[-1] < len(order) else len(imagenet())
        if numbers[-1] >= width or (width != len(order) and not all(by_name(order, imagenet()).values())):
            raise InputError(
                f"{self.card.name}: answered {numbers[-1]}, but there are {len(order)} classes "
                f"({some_of(order)}). {_ASK}"
            )
        names, places = self._columns(width)
        refusals = [str(number) for number in numbers if number < 0]  # Such as -1 for "none of them".
        said = [*range(len(names), len(names) + len(refusals)), *places[list(numbers[len(refusals) :])]]
        return _unscored(np.array(said)[which], (*names, *refusals))

    def _in_doubt(self, order: Sequence[str]) -> bool:
        """Classes 0 to n are named as they are numbered, however their names sort as text."""
        return bool(self.card.classes) or sorted(map(int, order)) != list(range(len(order)))

    def _labels(self, words: Sequence[str], which: np.ndarray) -> Ranking:
        """Only the classes that were answered are known, so a class of the data may be missing from them."""
        known = [Known(word) for word in words]
        found = by_name(self.classes, known)
        places = {fit: place for place, fits in enumerate(found.values()) for fit in fits}
        places |= {words.index(name): place for place, name in enumerate(self.classes) if name in words}
        if self.classes and not places:
            raise InputError(
                f"{self.card.name}: answered only {some_of(words)}, "
                f"but the classes are {some_of(self.classes)}"
            )
        others = [index for index in range(len(words)) if index not in places]
        places |= {index: place for place, index in enumerate(others, len(self.classes))}
        said = np.array([places[index] for index in range(len(words))])
        return _unscored(said[which], (*self.classes, *(words[index] for index in others)))

    def _columns(self, width: int) -> Matching:
        """What each of so many scores stands for."""
        name, classes = self.card.name, self.classes
        if self.card.classes:
            if width != len(self.card.classes):
                raise InputError(
                    f"{name}: gave {width} scores an image, but has {len(self.card.classes)} classes "
                    f"({some_of(self.card.classes)})"
                )
            return self._match(described(self.card.classes))
        if width == len(classes):
            if is_numbered(classes) and list(classes) != sorted(classes, key=int):
                raise InputError(
                    f"{name}: the classes sort differently as text ({some_of(classes)}) "
                    f"and as numbers. {_ASK}"
                )
            return Matching(tuple(classes), np.arange(width))
        if usual := imagenet_of_width(width):
            return match(classes, usual, f"{name}, taken for an ImageNet classifier")
        if classes and not (
            is_numbered(classes) and 0 <= min(map(int, classes)) <= max(map(int, classes)) < width
        ):
            raise InputError(
                f"{name}: gave {width} scores an image, but there are {len(classes)} classes "
                f"({some_of(classes)}). {_ASK}"
            )
        return self._match([Known(str(index)) for index in range(width)])

    def _match(self, known: Sequence[Known]) -> Matching:
        return match(self.classes, known, self.card.name)


def _unscored(labels: np.ndarray, names: Sequence[str]) -> Ranking:
    found = Ranking.blank(labels.shape, names)
    found.classes[:, 0] = labels
    return found
