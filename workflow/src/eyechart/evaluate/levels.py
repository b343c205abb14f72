"""Accuracy and confidence level by level."""

from collections.abc import Iterator, Sequence

import numpy as np

from eyechart.core.intervals import rate
from eyechart.core.predictions import ABSENT, CLEAN, ByMode, Ranking
from eyechart.core.scores import accuracy, balanced_accuracy, gain
from eyechart.core.tables import Row
from eyechart.core.truth import Truth
from eyechart.evaluate.losses import LARGE

MANY_CLASSES = 10  # With more classes than this, the top five are scored too.
CALIBRATION_BINS = 10


def level_rows(predicted: np.ndarray, truth: Truth, trained_at: int = 0) -> Iterator[Row]:
    """Score each level of the labels (repeats, images, levels), with its gain over the index `trained_at`."""
    reference = predicted[..., [trained_at]]
    for level in range(predicted.shape[-1]):
        scored = reference if level == trained_at else predicted[..., [level]]
        row = accuracy(scored, truth) | gain(scored, reference, truth) | balanced_accuracy(scored, truth)
        yield {"eval_level": level + 1, **row, "large_loss": row["gain"] < -LARGE}


def score_columns(ranking: Ranking, truth: Truth) -> dict[str, float]:
    """Compute the columns that need scores, if there are any, for one level (repeats, images, 1)."""
    answered = ranking.votes != ABSENT
    classes, scores = ranking.classes[answered], ranking.scores[answered, 0]
    _, labels, sources = truth.flatten(ranking.votes)
    if np.isnan(scores).any():
        return {}
    # These are rounded, since the last digits of a network's scores change with its threads and batches.
    columns = {
        "confidence": round(float(scores.mean(dtype=float)), 4),
        "calibration_error": round(calibration_error(scores, classes[:, 0] == labels), 4),
    }
    if len(ranking.names) > MANY_CLASSES:
        columns |= rate("top5", (classes == labels[:, None]).any(axis=1), sources)
    return columns


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """Compute the ECE, which is the mean gap between confidence and accuracy in bins of equal width."""
    return float(np.abs(np.bincount(_bins(confidence), confidence.astype(float) - right)).sum() / len(right))


def reliability_rows(predictions: ByMode, truth: Truth, modes: Sequence[str]) -> Iterator[Row]:
    """Yield the accuracy in each bin of the score, for clean and for degraded pictures."""
    kinds = {
        "clean": [predictions[CLEAN].whole()],
        "degraded": [predictions[mode].whole(slice(1, None)) for mode in modes if mode != CLEAN],
    }
    for kind, parts in kinds.items():
        if not parts:
            continue
        votes = np.concatenate([part.votes for part in parts], axis=2)
        scores = np.concatenate([part.scores[..., 0] for part in parts], axis=2)[votes != ABSENT]
        predicted, labels, sources = truth.flatten(votes)
        for number in np.unique(bins := _bins(scores)):
            inside = bins == number
            row = {"pictures": kind, "score": round(float(scores[inside].mean()), 4), "count": inside.sum()}
            yield row | rate("accuracy", (predicted == labels)[inside], sources[inside])


def _bins(confidence: np.ndarray) -> np.ndarray:
    return np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
