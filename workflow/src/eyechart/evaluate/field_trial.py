"""What a subject is expected to do in a field, from its answers there and to the lab's matched images.

The interval allows for chance among the lab's images and the field's, for both ends of the faults' intervals,
and for a camera's being unlike the simulation.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from eyechart.core.intervals import with_interval
from eyechart.core.predictions import Ranking
from eyechart.core.scores import balanced_accuracy, gain, merit
from eyechart.core.tables import Row
from eyechart.core.truth import Truth

# A real camera is not the simulated one. The interval allows for this much, and this share of the loss.
LEAST_DOUBT, DOUBT_OF_LOSS = 0.02, 0.15
MIX_ALPHA, LEAST_MIX = (
    0.01,
    0.15,
)  # Another mix of classes must be this significant, and move a share this far.
SUREST = 0.9999


class Answers(NamedTuple):
    labels: np.ndarray  # The names of the classes.
    confidence: np.ndarray  # It is NaN where the subject gives none.

    @classmethod
    def of(cls, ranking: Ranking) -> "Answers":
        return cls(np.array(ranking.names, object)[ranking.votes], ranking.scores[:, 0])

    @property
    def log_odds(self) -> np.ndarray:
        return special.logit(self.confidence.astype(float).clip(1 - SUREST, SUREST))[:, None]


@dataclass(frozen=True)
class FieldTrial:
    labels: np.ndarray  # Without labels, the subject's answers to the clean images stand in for them.
    labelled: bool
    sources: np.ndarray
    clean: Answers
    matched: Answers
    ends: tuple[Answers, Answers]  # Under the milder and the harsher ends of the faults' intervals.
    mended: Mapping[str, Answers]  # Without one of the faults, by its name.
    field: Answers
    field_labels: np.ndarray  # They are empty where a picture has none.

    def expected(self, name: str, label: str | None = None) -> dict[str, float]:
        """The accuracy of the mean or of one class. Its interval is for a sample as large as the field's."""
        rows = np.flatnonzero(self.labels == label) if label else np.arange(len(self.labels))
        truth = self._truth.take(rows)
        value, low, high, _ = balanced_accuracy(self._scored(self.matched)[rows], truth).values()
        clean, milder, harsher = (merit(self._scored(each)[rows], truth) for each in (self.clean, *self.ends))
        widening = 1 + len(self.labels) / len(self.field.labels)
        doubt = (milder - harsher) ** 2 / 4 + (LEAST_DOUBT + DOUBT_OF_LOSS * abs(clean - value)) ** 2
        below, above = (np.sqrt(widening * (end - value) ** 2 + doubt) for end in (low, high))
        below += self._moved
        return with_interval(name, *(value + self._shift + np.array([0, -below, above])).clip(0, 1).round(4))

    @property
    def _moved(self) -> float:
        """The share of answers that another mix of classes has moved. They may be mistakes instead."""
        moves = self.mix["field_share"] - self.mix["lab_share"]
        return float(moves.clip(lower=0).sum()) if self.mix["other_mix"].any() else 0

    @cached_property
    def _shift(self) -> float:
        """What it is worth that the subject is more or less sure in the field than on the matched images."""
        from sklearn.linear_model import LogisticRegression  # Slow to import.

        simulated = self.matched, *self.ends
        right = np.concatenate([each.labels == self.labels for each in simulated])
        if (
            np.isnan(self.field.confidence).any()
            or right.all()
            or not right.any()
            or self.mix["other_mix"].any()
        ):
            return 0
        fitted = LogisticRegression().fit(np.vstack([each.log_odds for each in simulated]), right)
        field, matched = (
            fitted.predict_proba(each.log_odds)[:, 1].mean() for each in (self.field, self.matched)
        )
        return float(field - matched)

    def causes(self) -> Iterator[Row]:
        """Yield what mending each fault alone would gain."""
        for cause, answers in self.mended.items():
            yield {"cause": cause, **gain(self._scored(answers), self._scored(self.matched), self._truth)}

    def true_accuracy(self, name: str) -> dict[str, float]:
        """The balanced accuracy by the field's own labels, if it has any."""
        if not any(self.field_labels):
            return {}
        value, low, high, _ = balanced_accuracy(*self._in_field).values()
        return with_interval(name, value, low, high)

    def true_gain(self, name: str, baseline: "FieldTrial") -> dict[str, float]:
        (answers, truth), (before, _) = self._in_field, baseline._in_field
        return with_interval(name, *gain(answers, before, truth).values())

    @property
    def _in_field(self) -> tuple[np.ndarray, Truth]:
        labelled = self.field_labels != ""
        codes, classes = pd.factorize(self.field_labels[labelled], sort=True)
        answers = np.where((self.field.labels == self.field_labels)[labelled], codes, len(classes))
        return answers[:, None], Truth(codes, np.arange(len(codes)), tuple(classes))

    @cached_property
    def mix(self) -> pd.DataFrame:
        """Each answer's share, and whether it is another than in every simulation.

        The more answers the faults alter, the less the simulations can tell.
        """
        from scipy.stats import hypergeom  # Slow to import, and every run loads this module.

        counts = pd.concat(
            [pd.Series(each.labels).value_counts() for each in (self.field, self.matched, *self.ends)], axis=1
        )
        (field, *labs), pictures, images = (
            counts.fillna(0).to_numpy().T,
            len(self.field.labels),
            len(self.labels),
        )
        chance = hypergeom(pictures + images, field + labs, pictures)
        p = 2 * len(counts) * np.minimum(chance.cdf(field), chance.sf(field - 1))
        least = LEAST_MIX + np.mean(self.clean.labels != self.matched.labels) / 2
        changed = (p < MIX_ALPHA) & (np.abs(field / pictures - np.divide(labs, images)) > least)
        shares = {"lab_share": labs[0] / images, "field_share": field / pictures}
        return pd.DataFrame({**shares, "other_mix": changed.all(axis=0)}, counts.index)

    @cached_property
    def _truth(self) -> Truth:
        """Without labels, every image counts the same."""
        codes, classes = pd.factorize(
            self.labels if self.labelled else np.full(len(self.labels), ""), sort=True
        )
        return Truth(codes, self.sources, tuple(classes))

    def _scored(self, answers: Answers) -> np.ndarray:
        """The answers (images, 1) as the true class where they are right, and otherwise as no class."""
        return np.where(answers.labels == self.labels, self._truth.labels, len(self._truth.classes))[:, None]
