"""This finds how much work the shipped model can do alone, at an error rate that the data can show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from eyechart.core.intervals import rate, wilson
from eyechart.core.tables import Row, Tables
from eyechart.core.truth import Outcomes, Truth

TARGETS = (0.001, 0.01, 0.05)
ERRORS, MISSES = "errors", "missed defects"
SHOWN, TOO_FEW, UNREACHED = "shown", "too few images", "not reached"
GENUINE, LEFT_OUT = "genuine", "left out"
COLUMNS = [
    *("kind", "target", "status", "threshold", "decided", "decided_low", "decided_high"),
    *("error", "error_low", "error_high", "sources_needed"),
]
EVEN = 0.5  # A label that is more likely wrong than right is never accepted, however rare such labels were.
DIGITS = 4  # A threshold has this many decimals, since people will type it.


class Fold(NamedTuple):
    """The outcomes of an outer fold. Those inside its training side set the thresholds for its test side."""

    inside: Outcomes
    outside: Outcomes


def trust_tables(
    folds: Sequence[Fold],
    final: Outcomes,
    distances: np.ndarray,
    limits: np.ndarray,
    has_defects: bool = True,
) -> Tables:
    """`final` and `distances` are the shipped model's out-of-fold results, and `limits` are its limits.

    Good parts alone can show no error rate, and leave no class to be left out.
    """
    left_out = left_out_rows(distances, limits, final.truth) if has_defects else ()
    return {
        "unattended": pd.DataFrame(unattended_rows(folds, final) if has_defects else [], columns=COLUMNS),
        "unknowns": pd.DataFrame([*_genuine_rows(folds), *left_out]),
    }


def unattended_rows(folds: Sequence[Fold], final: Outcomes) -> Iterator[Row]:
    """Yield the shipped model's thresholds, and how thresholds set in the same way did on held-out folds."""
    sources = len(np.unique(final.truth.sources))
    for kind in (ERRORS, *[MISSES] * ((final.truth.positive, final.truth.good) != (None, None))):
        fewest = min(_sources_at_risk(fold.inside, kind) for fold in folds)
        for target in TARGETS:
            needed, threshold = _sources_to_show(target), least_score(final, kind, target)
            row = {"kind": kind, "target": target}
            if fewest < needed:
                sources_needed = int(np.ceil(sources * needed / max(fewest, 1)))
                yield row | {"status": TOO_FEW, "sources_needed": sources_needed}
            elif threshold is None or not (scored := _scored(folds, kind, target)):
                yield row | {"status": UNREACHED}
            else:
                yield row | {"status": SHOWN, "threshold": threshold, **scored}


def least_score(outcomes: Outcomes, kind: str, target: float) -> float | None:
    """Find the lowest threshold at which the whole interval of the error rate lies under the target."""
    steps = np.quantile(outcomes.scores.astype(float), np.linspace(0, 1, 101), method="lower").clip(min=EVEN)
    for threshold in np.unique(np.floor(steps * 10**DIGITS) / 10**DIGITS).tolist():
        decided, exposed, wrong = _decide(outcomes, kind, threshold)
        if not (decided.any() and exposed.any()):
            break
        if rate("error", wrong[exposed], outcomes.truth.sources[exposed])["error_high"] <= target:
            return threshold
    return None


def left_out_rows(distances: np.ndarray, limits: np.ndarray, truth: Truth) -> Iterator[Row]:
    """Yield how often each class would be unknown if it were left out. `distances` are (images, classes)."""
    others = np.where(truth.labels[:, None] == np.arange(len(limits)), np.inf, distances)
    return _by_class(LEFT_OUT, others.min(axis=1) > limits[others.argmin(axis=1)], truth)


def _genuine_rows(folds: Sequence[Fold]) -> Iterator[Row]:
    """Yield the share of genuine images that are called unknown, first overall and then by class."""
    sides = [fold.outside for fold in folds]
    columns = [[side.truth.labels, side.truth.sources, side.unknown] for side in sides]
    labels, sources, flagged = np.hstack(columns)
    yield {"pictures": GENUINE, "label": "", "images": len(flagged)} | rate("unknown", flagged, sources)
    yield from _by_class(GENUINE, flagged, replace(sides[0].truth, labels=labels, sources=sources))


def _by_class(pictures: str, flagged: np.ndarray, truth: Truth) -> Iterator[Row]:
    for label in np.unique(truth.labels):
        members = truth.labels == label
        row = {"pictures": pictures, "label": truth.classes[label], "images": members.sum()}
        yield row | rate("unknown", flagged[members], truth.sources[members])


def _decide(outcomes: Outcomes, kind: str, threshold: float | None) -> np.ndarray:
    """Mark the images that are decided, those that the error rate counts, and those decided wrongly."""
    decided = ~outcomes.unknown & (outcomes.scores >= (np.inf if threshold is None else threshold))
    if kind == ERRORS:
        return np.stack([decided, decided, decided & (outcomes.labels != outcomes.truth.labels)])
    is_defective, flagged = map(outcomes.truth.is_defect, (outcomes.truth.labels, outcomes.labels))
    return np.stack([decided, is_defective, decided & (flagged != is_defective)])


def _scored(folds: Sequence[Fold], kind: str, target: float) -> Row:
    by_fold = [_decide(fold.outside, kind, least_score(fold.inside, kind, target)) for fold in folds]
    decided, exposed, wrong = np.hstack(by_fold)
    if not (decided.any() and exposed.any()):
        return {}
    sources = np.concatenate([fold.outside.truth.sources for fold in folds])
    return rate("decided", decided, sources) | rate("error", wrong[exposed], sources[exposed])


def _sources_at_risk(outcomes: Outcomes, kind: str) -> int:
    _, exposed, _ = _decide(outcomes, kind, 0)
    return len(np.unique(outcomes.truth.sources[exposed]))


def _sources_to_show(target: float) -> int:
    """Return how many sources it takes to show the target, even if none of them is wrong."""
    return next(size for size in count(int(3.8 / target)) if wilson(0, size, size)[1] <= target)
