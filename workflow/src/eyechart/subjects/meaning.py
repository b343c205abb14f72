"""Turning a subject's recorded answers into a ranking of classes, by one rule for the whole run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.core.predictions import ABSENT, Ranking
from eyechart.data.facts import Facts
from eyechart.errors import InputError, some_of
from eyechart.subjects.answers import AnswerKind, word_key
from eyechart.subjects.card import Card
from eyechart.subjects.classes import (
    Matching,
    ModelClass,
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
    classes: Sequence[str]  # The classes of the data. Images without labels have none.
    positive: str | None = None
    sampled: Collection[str] = ()  # The classes in the sample. They are the truth's, so they come first.
    stated: bool = False  # Whether the data itself gives the order of its classes.

    @classmethod
    def of(cls, card: Card, facts: Facts, positive: str | None = None) -> "Meaning":
        return cls(card, facts.all_classes, positive, facts.classes, facts.is_ordered)

    def require_fit(self, answers: np.ndarray | None = None) -> None:
        """Refuse early what the class names, or the scores of a first batch, already rule out."""
        if answers is not None and answers["kind"][0] == AnswerKind.SCORES:
            self._columns(int(answers["width"][0]))
        elif self.card.classes:
            self._match(described(self.card.classes))

    def __call__(self, answers: Mapping[str, np.ndarray], words: Collection[str]) -> dict[str, Ranking]:
        """Turn each array of `ANSWER` into a ranking of the same shape."""
        asked = {key: each["kind"] != AnswerKind.NOTHING for key, each in answers.items()}
        ranking = self._read(np.concatenate([answers[key][asked[key]] for key in answers]), sorted(words))
        places = {name: place for place, name in enumerate(self.sampled)}
        order = np.argsort([places.get(name, len(places)) for name in ranking.names], kind="stable")
        moved = np.append(np.argsort(order), ABSENT)[ranking.classes]
        ranking = Ranking(moved, ranking.scores, tuple(ranking.names[index] for index in order))
        rankings, start = {}, 0
        for key, chosen in asked.items():
            rankings[key] = Ranking.blank(chosen.shape, ranking.names)
            rankings[key][chosen] = ranking[start : start + chosen.sum()]
            start += chosen.sum()
        return rankings

    def _read(self, answers: np.ndarray, words: Sequence[str]) -> Ranking:
        kinds, widths = set(np.unique(answers["kind"]).tolist()), np.unique(answers["width"])
        if len(widths) > 1 or (len(kinds) > 1 and kinds != {AnswerKind.INTEGER, AnswerKind.REAL}):
            raise self._error("its answers change in kind or in their number of scores")
        if kinds == {AnswerKind.SCORES}:
            return self._scores(answers, int(widths[0]))
        if kinds == {AnswerKind.WORD}:
            keys = np.array([word_key(word) for word in words])
            order = np.argsort(keys)
            return self._labels(words, order[np.searchsorted(keys[order], answers["word"])])
        numbers, which = np.unique(answers["number"], return_inverse=True)
        two = len(self.card.classes or self.classes or "01") == 2
        if (numbers % 1).any() or (two and kinds == {AnswerKind.REAL} and set(numbers) <= {0, 1}):
            return self._one_score(answers["number"])
        return self._numbers(numbers.astype(int).tolist(), which)

    def _scores(self, answers: np.ndarray, width: int) -> Ranking:
        """Scores that all lie between 0 and 1 are probabilities, and any others are logits."""
        names, places = self._columns(width)
        ranked = answers["best"] != ABSENT
        scores = answers["scores"].clip(0, 1) if answers["bounded"].all() else answers["softmax"]
        classes = np.where(ranked, places[answers["best"]], ABSENT)
        return Ranking(classes, np.where(ranked, scores, np.nan), names)

    def _one_score(self, values: np.ndarray) -> Ranking:
        """Read one score as the probability or the logit of the positive class, or else of the second."""
        if len(self.card.classes or self.classes or "01") != 2:
            raise self._error("gave one score an image; return labels, or one score a class")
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
            ambiguous = named and within and any(int(order[number]) != number for number in numbers)
            if ambiguous and self._order_matters(order):
                raise self._error(
                    f"its answers {some_of(numbers)} could be the classes of those names, "
                    f"or positions among {some_of(order)}. Return the labels as text, or return scores."
                )
            if named or not within:
                return self._labels(words, which)
        width = len(order) if self.card.classes or numbers[-1] < len(order) else len(imagenet())
        if numbers[-1] >= width or (width != len(order) and not all(by_name(order, imagenet()).values())):
            raise self._error(f"answered {numbers[-1]}, but there are {_counted(order)}. {_ASK}")
        names, places = self._columns(width)
        # A negative number, such as -1, stands for "none of them".
        refusals = [str(number) for number in numbers if number < 0]
        labels = [*range(len(names), len(names) + len(refusals)), *places[list(numbers[len(refusals) :])]]
        return _unscored(np.array(labels)[which], (*names, *refusals))

    def _order_matters(self, order: Sequence[str]) -> bool:
        """Whether numbers could mean positions in `order`.

        They cannot if the data's classes are 0 to n, however those names sort as text.
        """
        return bool(self.card.classes) or sorted(map(int, order)) != list(range(len(order)))

    def _labels(self, words: Sequence[str], which: np.ndarray) -> Ranking:
        """Match the answered labels to the data's classes, some of which may never have been answered."""
        known = [ModelClass(word) for word in words]
        fitting = by_name(self.classes, known)
        places = {fit: place for place, fits in enumerate(fitting.values()) for fit in fits}
        places |= {words.index(name): place for place, name in enumerate(self.classes) if name in words}
        if self.classes and not places:
            raise self._error(f"answered only {some_of(words)}, but the classes are {some_of(self.classes)}")
        others = [index for index in range(len(words)) if index not in places]
        places |= {index: place for place, index in enumerate(others, len(self.classes))}
        labels = np.array([places[index] for index in range(len(words))])
        return _unscored(labels[which], (*self.classes, *(words[index] for index in others)))

    def _columns(self, width: int) -> Matching:
        """Work out which class each of `width` scores stands for."""
        classes = self.classes
        if self.card.classes:
            if width != len(self.card.classes):
                raise self._error(f"gave {width} scores an image, but has {_counted(self.card.classes)}")
            return self._match(described(self.card.classes))
        if width == len(classes):
            if is_numbered(classes) and list(classes) != sorted(classes, key=int) and not self.stated:
                problem = f"the classes sort differently as text ({some_of(classes)}) and as numbers"
                raise self._error(f"{problem}. {_ASK}")
            return Matching(tuple(classes), np.arange(width))
        if usual := imagenet_of_width(width):
            return match(classes, usual, f"{self.card.name}, taken for an ImageNet classifier")
        if classes and not (is_numbered(classes) and all(0 <= int(name) < width for name in classes)):
            raise self._error(f"gave {width} scores an image, but there are {_counted(classes)}. {_ASK}")
        return self._match([ModelClass(str(index)) for index in range(width)])

    def _match(self, known: Sequence[ModelClass]) -> Matching:
        return match(self.classes, known, self.card.name)

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.card.name}: {problem}")


def _counted(classes: Sequence[str]) -> str:
    return f"{len(classes)} classes ({some_of(classes)})"


def _unscored(labels: np.ndarray, names: Sequence[str]) -> Ranking:
    ranking = Ranking.blank(labels.shape, names)
    ranking.classes[:, 0] = labels
    return ranking
