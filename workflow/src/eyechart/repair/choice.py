"""Which treatment each route gets. It keeps the original unless another is shown to help."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from eyechart.repair.assembly import Treatment

ALPHA = 0.025  # For each of two treatments.
LEAST_GAIN = 0.01  # In closeness. Less is not worth a changed answer.
TINY = 1e-9  # Of a probability.


class Evidence(NamedTuple):
    treatment: Treatment
    sources: int
    gain: float  # In closeness, of that treatment or, if the original stays, of the best other.
    p: float


def compare(outputs: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """For each picture, its closeness to its clean twin and its distance from it.

    Closeness is what matters: half for the same answer, and half for the overlap of the probabilities. The
    distance, between log odds, moves for every picture, so that a few dozen can show a change.
    """
    if clean.dtype.kind != "f" or (clean.shape[1] == 1 and not (clean % 1).any()):  # Labels.
        same = (outputs == clean).all(axis=1)
        return np.column_stack([same, ~same]).astype(float)
    both, bounded = np.stack([outputs, clean]).astype(float), -1e-6 <= clean.min() <= clean.max() <= 1 + 1e-6
    if clean.shape[1] == 1:
        both = np.concatenate([1 - both if bounded else 0 * both, both], axis=-1)
    odds = np.nan_to_num(np.log(both.clip(min=TINY)) if bounded else both)
    overlap = special.softmax(odds, axis=-1).min(axis=0).sum(axis=-1)
    return np.column_stack(
        [(np.equal(*odds.argmax(axis=-1)) + overlap) / 2, (odds[0] - odds[1]).std(axis=-1)]
    )


def choose(compared: Mapping[Treatment, np.ndarray], sources: np.ndarray) -> Evidence:
    """From what `compare` gives under each treatment, for the pictures that took one route."""
    _, units, counts = np.unique(sources, return_inverse=True, return_counts=True)
    tried = []
    for treatment in sorted(compared.keys() - {Treatment.ORIGINAL}):
        changes = (compared[treatment] - compared[Treatment.ORIGINAL]).T
        gains, steps = (np.bincount(units, each) / counts for each in changes)
        p = float(stats.wilcoxon(steps, alternative="less").pvalue) if np.count_nonzero(steps) > 1 else 1.0
        gain = float(gains.mean()) if len(gains) else 0.0
        shown = p <= ALPHA and gain >= LEAST_GAIN
        tried.append(Evidence(treatment if shown else Treatment.ORIGINAL, len(gains), round(gain, 4), p))
    return max(tried, key=lambda each: (each.treatment != Treatment.ORIGINAL, each.gain))
