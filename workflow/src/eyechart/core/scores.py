"""Scores and 95% intervals that count each source once.

`predicted` is class indices of shape (..., images, levels), with `ABSENT` where there is no answer. An index
past the classes of the truth is a class that only the subject knows.
"""

import functools

import numpy as np
from scipy import sparse, special

from eyechart.core.intervals import bounded_mean, rate, t_quantile, with_interval
from eyechart.core.predictions import ABSENT
from eyechart.core.significance import clustered_mcnemar_p
from eyechart.core.truth import DEFECTIVE, Truth

RESAMPLES = 1000
DIGITS = 12  # Scores are rounded, so that equally good candidates tie whatever the order of their classes.


def accuracy(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    predicted, labels, sources = truth.flatten(predicted)
    return rate("accuracy", predicted == labels, sources)


def balanced_accuracy(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    """The mean accuracy of the classes that are scored, and what guessing would reach."""
    predicted, labels, sources = truth.flatten(predicted)
    interval = rate("balanced_accuracy", predicted == labels, sources, _class_weights(labels))
    chance = 1 / len(np.unique(labels))
    return {key: round(value, DIGITS) for key, value in interval.items()} | {"chance": chance}


def merit(predicted: np.ndarray, truth: Truth) -> float:
    """The balanced accuracy without its interval. The shipped model is chosen by it."""
    predicted, labels, _ = truth.flatten(predicted)
    return round(float(np.average(predicted == labels, weights=_class_weights(labels))), DIGITS)


def inspection_merit(predicted: np.ndarray, truth: Truth) -> float:
    """With a good class, half of the merit is for telling good from defective."""
    if truth.good is None:
        return merit(predicted, truth)
    return (merit(predicted, truth) + merit(*_good_or_not(predicted, truth))) / 2


def defect_scores(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    """The shares of defects that pass and of good parts that do not, and the MCC of those two sides."""
    two_sides = _good_or_not(predicted, truth)
    flagged, is_defective, sources = two_sides[1].flatten(two_sides[0])
    scores: dict[str, float] = {}
    for name, side in (("missed", is_defective == 1), ("false_alarms", is_defective == 0)):
        wrong = flagged[side] != is_defective[side]
        scores |= rate(name, wrong, sources[side]) if side.any() else with_interval(name, *[np.nan] * 3)
    both = score(*two_sides) if len(np.unique(is_defective)) == 2 else {}
    return scores | with_interval(
        "defect_mcc", *(both.get(f"mcc{end}", np.nan) for end in ("", "_low", "_high"))
    )


def _good_or_not(predicted: np.ndarray, truth: Truth) -> tuple[np.ndarray, Truth]:
    sides = Truth(truth.is_defect(truth.labels).astype(int), truth.sources, ("good", DEFECTIVE))
    return np.where(predicted == ABSENT, ABSENT, truth.is_defect(predicted)), sides


def gain(
    predicted: np.ndarray, baseline: np.ndarray, truth: Truth, balanced: bool = True
) -> dict[str, float]:
    """The change in balanced accuracy, or else in plain accuracy, with a paired t interval."""
    if predicted is baseline:
        return with_interval("gain", 0, 0, 0)
    changes, labels, sources = _changes(predicted, baseline, truth)
    interval = bounded_mean("gain", changes, sources, (-1, 1), _class_weights(labels) if balanced else None)
    return {key: round(value, DIGITS) + 0.0 for key, value in interval.items()}


def p_worse(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> float:
    """The chance of a loss of balanced accuracy at least this large, if the two were equally good."""
    changes, labels, sources = _changes(predicted, baseline, truth)
    by_source = np.bincount(sources, changes * _class_weights(labels))
    return float(clustered_mcnemar_p(by_source.sum(), by_source @ by_source))


def _changes(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> tuple[np.ndarray, ...]:
    """For each prediction, its change (1 if it became right, -1 if wrong, else 0), label and source."""
    after, labels, sources = truth.flatten(predicted)
    return (after == labels).astype(float) - (baseline[predicted != ABSENT] == labels), labels, sources


def _class_weights(labels: np.ndarray) -> np.ndarray:
    """A weight for each prediction, with which every class counts the same."""
    return 1 / np.bincount(labels)[labels]


def _margins(predicted: np.ndarray, truth: Truth) -> tuple[np.ndarray, np.ndarray, int]:
    """All that the MCC needs, as tallies in 1 + 2 * classes columns: hits, then true and predicted classes.

    Returns the column and the source of each tally, and the number of columns.
    """
    predicted, labels, sources = truth.flatten(predicted)
    classes, hit = max(len(truth.classes), predicted.max(initial=0) + 1), predicted == labels
    columns = np.concatenate([np.zeros(hit.sum(), int), 1 + labels, 1 + classes + predicted.astype(int)])
    return columns, np.concatenate([sources[hit], sources, sources]), 1 + 2 * int(classes)


def _mcc_of_margins(totals: np.ndarray) -> np.ndarray:
    """Matthews' correlation along the last axis; zero where either side holds one class."""
    true, predicted = np.split(totals[..., 1:], 2, axis=-1)
    size = true.sum(-1)
    spread = np.sqrt((size**2 - (true**2).sum(-1)) * (size**2 - (predicted**2).sum(-1)))
    agreement = totals[..., 0] * size - (true * predicted).sum(-1)
    return np.divide(agreement, spread, out=np.zeros_like(agreement), where=spread > 0)


def mcc(predicted: np.ndarray, truth: Truth) -> float:
    columns, _, width = _margins(predicted, truth)
    return round(float(_mcc_of_margins(np.bincount(columns, minlength=width)[None].astype(float))[0]), DIGITS)


def resampled_mcc(predicted: np.ndarray, truth: Truth) -> np.ndarray:
    """The MCC of bootstrap samples of the sources. Calls on the same sources share their samples."""
    return _mcc_of_margins(_resampled(_by_source(predicted, truth)))


def _by_source(predicted: np.ndarray, truth: Truth) -> sparse.csr_array:
    """The margins as (columns, sources)."""
    columns, sources, width = _margins(predicted, truth)
    present, units = np.unique(sources, return_inverse=True)
    return sparse.csr_array((np.ones(len(columns)), (columns, units)), (width, len(present)))


def _resampled(margins: sparse.csr_array) -> np.ndarray:
    return np.hstack([margins @ draws.T for draws in np.split(_bootstrap_counts(margins.shape[1]), 10)]).T


@functools.lru_cache(maxsize=8)
def _bootstrap_counts(sources: int) -> np.ndarray:
    """How often each sample draws each source: (RESAMPLES, sources)."""
    rng = np.random.default_rng(0)
    draws = (rng.integers(sources, size=sources) for _ in range(RESAMPLES))
    return np.array([np.bincount(drawn, minlength=sources).astype(np.uint8) for drawn in draws])


def score(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    """Plain and balanced accuracy, and the MCC.

    The MCC's bootstrap also draws from two imagined sources, one right and one wrong.
    """
    margins, value = _by_source(predicted, truth), mcc(predicted, truth)
    true, _ = np.split(margins.sum(axis=1)[1:], 2)
    size = true.sum() / margins.shape[1]
    even = size * (true > 0) / np.count_nonzero(true)
    imagined = np.array([[size, *even, *even], [0, *even, *even]]).T
    resampled = _mcc_of_margins(_resampled(sparse.hstack([margins, imagined], format="csr")))
    tail = special.ndtr(-t_quantile(margins.shape[1]))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    correlation = with_interval("mcc", value, min(low, value), max(high, value))
    return accuracy(predicted, truth) | correlation | balanced_accuracy(predicted, truth)
