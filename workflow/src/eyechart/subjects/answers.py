"""A subject's raw answers, recorded in a size that does not grow with the number of its classes.

Whether a number is a class, a position or a probability cannot be told from one batch. So answers are only
recorded here, and `meaning` reads them by one rule for the whole run.
"""

import hashlib
import unicodedata
from collections.abc import Collection
from enum import IntEnum
from typing import Any

import numpy as np

from eyechart.backends.outputs import NO_CLASSIFIER, NoClassifier, main_output, plain
from eyechart.core.predictions import ABSENT, BEST, Ranking, best_columns
from eyechart.data.facts import Facts
from eyechart.errors import InputError
from eyechart.subjects.card import Card

IMAGENET_WIDTHS = (1000, 1001)


class AnswerKind(IntEnum):
    NOTHING = 0
    WORD = 1
    INTEGER = 2
    REAL = 3
    SCORES = 4


ANSWER = np.dtype(
    [
        ("kind", np.uint8),
        ("word", np.int64),  # The `word_key` of a label.
        ("number", np.float64),
        ("width", np.int32),  # How many scores there were.
        ("best", np.int32, BEST),  # The columns of the highest scores.
        ("scores", np.float32, BEST),  # Those scores.
        ("softmax", np.float32, BEST),  # Their probabilities, in case they are logits.
        ("bounded", bool),  # Whether all of them lay between 0 and 1.
    ]
)


def word_key(word: str) -> int:
    """A number for a word that is the same in every job, so that shards need not agree on a numbering."""
    return int.from_bytes(hashlib.sha256(word.encode()).digest()[:7])


class Recorder:
    """Turns whatever a subject returns for a batch into an array of `ANSWER`."""

    def __init__(self, name: str, widths: Collection[int] = ()):
        self.name, self.widths = name, widths
        self.words: set[str] = set()

    @classmethod
    def of(cls, card: Card, facts: Facts) -> "Recorder":
        """Of several outputs, it takes one with a score for each of the classes."""
        return cls(
            card.name, [len(card.classes)] if card.classes else [len(facts.all_classes), *IMAGENET_WIDTHS]
        )

    def __call__(self, output: Any, count: int) -> np.ndarray:
        answers = np.zeros(count, ANSWER)
        if isinstance(output, Ranking):
            answers["kind"], answers["width"] = AnswerKind.SCORES, len(output.names)
            answers["best"], answers["scores"], answers["bounded"] = output.classes, output.scores, True
            return answers
        values = self._values(output, count)
        if values.dtype.kind not in "biuf":
            words = [unicodedata.normalize("NFC", word) for word in values[:, 0].astype(str).tolist()]
            self.words.update(words)
            answers["kind"], answers["word"] = AnswerKind.WORD, list(map(word_key, words))
        elif values.shape[1] == 1:
            answers["kind"] = AnswerKind.REAL if values.dtype.kind == "f" else AnswerKind.INTEGER
            answers["number"] = values[:, 0]
        else:
            _rank(values.astype(float), answers)
            if values.dtype in (np.uint8, np.int8):
                _dequantise(values, answers)
        return answers

    def _values(self, output: Any, count: int) -> np.ndarray:
        """The output as labels (count, 1) or as scores (count, classes)."""
        try:
            values = np.array(plain(main_output(output, count, self.widths)))
        except NoClassifier as error:
            raise self._error(str(error)) from None
        except ValueError:
            raise self._error("gave ragged scores; every image needs one score for each class") from None
        if values.shape[:1] == (count,) and sum(size != 1 for size in values.shape[1:]) > 1:
            sign = f"it gives {values.shape[1:]} numbers for an image, like a detector or a segmenter"
            raise self._error(f"{sign}, and {NO_CLASSIFIER}")
        if count == 1:  # A squeeze may have taken the batch axis.
            values = values.reshape(1, -1)
        if values.shape[:1] != (count,) or sum(size != 1 for size in values.shape[1:]) > 1 or not values.size:
            shape = values.shape if values.ndim else type(output).__name__
            raise self._error(f"expected {count} labels or ({count}, classes) scores, not {shape}")
        values = values.reshape(count, -1)
        if values.dtype.kind not in "biuf" and (values.dtype.kind not in "US" or values.shape[1] > 1):
            raise self._error(f"gave neither labels nor numbers, but {str(values[0].tolist())[:80]}")
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise self._error(f"gave scores that are not finite, such as {values[~np.isfinite(values)][0]}")
        return values

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self.name}: {problem}")


def _rank(scores: np.ndarray, answers: np.ndarray) -> None:
    best = best_columns(scores)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    answers["kind"], answers["width"], answers["best"] = AnswerKind.SCORES, scores.shape[1], ABSENT
    answers["bounded"] = ((scores >= -1e-6) & (scores <= 1 + 1e-6)).all(axis=1)
    answers["best"][:, : best.shape[1]] = best
    for field, values in (("scores", scores), ("softmax", odds / odds.sum(axis=1, keepdims=True))):
        answers[field][:, : best.shape[1]] = np.take_along_axis(values, best, axis=1)


def _dequantise(values: np.ndarray, answers: np.ndarray) -> None:
    """Bytes that fill their range together are probabilities. The scale of any others is not known."""
    steps = values.astype(float) - np.iinfo(values.dtype).min
    are_shares = np.abs(steps.sum(axis=1, keepdims=True) - 255.5) <= 1 + np.sqrt(values.shape[1])
    shares = np.take_along_axis(steps, answers["best"].clip(min=0), axis=1) / 255
    answers["softmax"] = np.where(are_shares, shares, np.nan)
