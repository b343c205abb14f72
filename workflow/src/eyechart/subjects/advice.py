"""Signs that a trained subject's input is not prepared as it was in training."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import yaml

from eyechart.backends.normalisation import RANGES, Normalisation
from eyechart.core.predictions import ABSENT, CLEAN, Predictions
from eyechart.core.scores import gain, merit
from eyechart.core.truth import Truth
from eyechart.degrade.pictures import Pictures
from eyechart.errors import some_of
from eyechart.subjects.answers import Recorder
from eyechart.subjects.batches import BATCH
from eyechart.subjects.card import Card
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.subject import Subject

SAMPLE = 64  # Other normalisations are tried on about this many images.
# They are tried only below these accuracies: the first if no input range was stated, the second if one was.
SUSPECT_IF_UNSTATED, SUSPECT_IF_STATED = 0.9, 0.5
# An order that is fitted to the answers needs this many images a class, and must reach this accuracy.
LEAST_IMAGES, LEAST_FITTED = 5, 0.7
PLAINER = 0.05  # A plainer change is named, unless a more elaborate one scores this much better.


class Change(NamedTuple):
    """Another way to feed a model or to read it, with its votes (images, 1) on some rows."""

    words: list[str]
    settings: dict[str, object]
    rows: np.ndarray
    votes: np.ndarray
    elaborateness: float = 0
    evenness: float = 0  # The least lead of an answer over the next, as a share of the mean lead.


@dataclass(frozen=True)
class Advisor:
    """The subject is opened only if there is something to try."""

    card: Card
    open_subject: Callable[[], Subject]
    clean: Predictions
    truth: Truth
    pictures: Pictures
    is_positional: bool  # Whether its answers mean classes only by their positions.

    def advised(self) -> Card:
        votes = self.clean.labels[0, :, 0]
        rows = np.flatnonzero(votes != ABSENT)
        is_constant = len(rows) > 1 and len(set(votes[rows])) == 1
        signs = [f"Every answer to a clean image is {self.clean.names[votes[rows[0]]]}."] * is_constant
        remedy = self._remedy(rows) if self.pictures.facts.classes else None
        return replace(self.card, advice=[*self.card.advice, *signs, *filter(None, [remedy])], remedy=remedy)

    def _remedy(self, rows: np.ndarray) -> str | None:
        classes, others = self.truth.classes, self.clean.names[len(self.truth.classes) :]
        if (
            self.truth.good is not None
            and len(others) == 1
            and set(self.clean.labels[0, rows, 0]) <= {self.truth.good, len(classes)}
        ):
            setting = _as_yaml({"defective": others[0]})[1:-1]
            return f"It calls every kind of defect {others[0]}. To score it so, add to a config: {setting}"
        given, accuracy = self.clean.labels[0], merit(self.clean.labels, self.truth)
        feedings = [Change([], {}, rows, given[rows])]
        limit = SUSPECT_IF_UNSTATED if self.card.normalisation == Normalisation() else SUSPECT_IF_STATED
        if self.card.normalisation and accuracy <= limit:
            feedings += self._other_feedings(rows[:: -(-len(rows) // SAMPLE)])  # The order of rows is random.
        changes = [*feedings[1:], *(each for feeding in feedings for each in self._other_orders(feeding))]

        def scored(change: Change, votes: np.ndarray | None = None) -> float:
            return merit(change.votes if votes is None else votes, self.truth.take(change.rows))

        better = [
            each
            for each in changes
            if gain(each.votes, given[each.rows], self.truth.take(each.rows))["gain_low"] > 0
        ]
        if not (
            best := max(
                better,
                key=lambda each: (round(scored(each) - PLAINER * each.elaborateness, 9), each.evenness),
                default=None,
            )
        ):
            return None
        return (
            f"With {', and '.join(best.words)}, it gets {scored(best):.0%} of {len(best.rows)} clean images "
            f"right, against {scored(best, given[best.rows]):.0%} now. If that is how it was trained, add "
            f"to a config: model: {_as_yaml(best.settings)}"
        )

    def _other_feedings(self, rows: np.ndarray) -> Iterator[Change]:
        pictures, subject, used = (
            replace(self.pictures, frame=self.card.frame),
            self.open_subject(),
            self.card.normalisation,
        )
        assert used
        batch = np.stack([subject.prepare(pictures.original(row)) for row in rows.tolist()])
        parts = np.split(batch, range(BATCH, len(batch), BATCH))
        meaning = Meaning.of(self.card, pictures.facts, pictures.settings.positive)
        for words, other in _other_normalisations(used, pictures.facts.colour):
            record = Recorder.of(self.card, pictures.facts)
            with suppress(ValueError):  # The subject overflows on this range, or has too few channels for it.
                answers = np.concatenate([record(subject.answer(part, other), len(part)) for part in parts])
                votes = meaning({CLEAN: answers}, record.words)[CLEAN].votes[:, None]
                leads = answers["scores"][:, 0] - answers["scores"][:, 1]
                evenness = float(leads.min() / (leads.mean() + 1e-12))
                yield Change(words, _as_settings(other, used), rows, votes, 1 + 0.1 * len(words), evenness)

    def _other_orders(self, feeding: Change) -> Iterator[Change]:
        """Try the ways in which people sort classes, and the order that fits the answers best."""
        from scipy.optimize import linear_sum_assignment  # Slow to import.

        classes, used = self.truth.classes, list(self.card.classes or self.pictures.facts.all_classes)
        if not self.is_positional or sorted(used) != list(classes) or len(self.clean.names) > len(classes):
            return
        truth, counts = self.truth.take(feeding.rows), np.zeros((len(classes), len(classes)))
        np.add.at(counts, (feeding.votes[:, 0], truth.labels), 1 / np.bincount(truth.labels)[truth.labels])
        index_of, meant = (
            {name: index for index, name in enumerate(classes)},
            linear_sum_assignment(-counts)[1],
        )
        fitted = [classes[meant[index_of[name]]] for name in used]
        is_shown = (
            len(feeding.rows) >= LEAST_IMAGES * len(classes)
            and merit(meant[feeding.votes], truth) >= LEAST_FITTED
        )
        usual = [sorted(classes, key=_naturally), sorted(classes, key=str.casefold), sorted(classes)]
        for order in [each for each in (*usual, *[fitted] * is_shown) if each != used]:
            renamed = dict(zip(used, order, strict=True))
            votes = np.array([index_of[renamed[name]] for name in classes])[feeding.votes]
            words = [*feeding.words, f"its classes in the order {some_of(order, 12)}"]
            elaborateness = feeding.elaborateness + (0.5 if order in usual else 1.5)
            yield Change(words, feeding.settings | {"classes": order}, feeding.rows, votes, elaborateness)


def _as_yaml(settings: dict[str, object]) -> str:
    return yaml.safe_dump(
        settings, default_flow_style=True, sort_keys=False, allow_unicode=True, width=np.inf
    ).strip()


def _naturally(name: str) -> list[Any]:
    """This key sorts type2 before type10."""
    return [
        int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))
    ]


def _other_normalisations(used: Normalisation, colour: bool) -> Iterator[tuple[list[str], Normalisation]]:
    ranges = {"": used} | {f"the input range {name}": each for name, each in RANGES.items()}
    seen = {used}
    for bgr in (used.bgr, not used.bgr)[: 1 + colour]:
        for words, each in ranges.items():
            step = 1 if each.bgr == bgr or each is used else -1  # The means follow their channels.
            if (other := Normalisation(each.mean[::step], each.std[::step], bgr)) not in seen:
                seen.add(other)
                order = f"its channels in the order {'BGR' if bgr else 'RGB'}" * (bgr != used.bgr)
                yield [*filter(None, [order, words])], other


def _as_settings(other: Normalisation, used: Normalisation) -> dict[str, object]:
    scaling = {name: [float(f"{value:.6g}") for value in getattr(other, name)] for name in ("mean", "std")}
    return {**({} if (other.mean, other.std) == (used.mean, used.std) else scaling), "bgr": other.bgr}
