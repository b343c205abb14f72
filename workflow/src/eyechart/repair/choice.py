"""Which treatment each route gets. It keeps the original unless another is shown to help."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from eyechart.repair.assembly import Treatment

ALPHA = 0.025  # The significance level for each of the two treatments.
LEAST_GAIN = 0.01  # A smaller gain in closeness is not worth a changed answer.
TINY = 1e-9  # The floor of a probability, which keeps its logarithm finite.


class Evidence(NamedTuple):
    treatment: Treatment
    sources: int
    gain: float  # The gain in closeness of that treatment or, if the original stays, of the best other.
    p: float


def compare(outputs: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Return for each picture its closeness to its clean twin and its distance from it.

    Closeness is what matters: half for the same answer, and half for the overlap of the probabilities. The
    distance, between log odds, moves for every picture, so that a few dozen can show a change.
    """
    if _are_labels(clean):
        same = (outputs == clean).all(axis=1)
        return np.column_stack([same, ~same]).astype(float)
    odds = _log_odds(np.stack([outputs, clean]))
    overlap = special.softmax(odds, axis=-1).min(axis=0).sum(axis=-1)
    closeness = (np.equal(*odds.argmax(axis=-1)) + overlap) / 2
    return np.column_stack([closeness, (odds[0] - odds[1]).std(axis=-1)])


def classes_of(clean: np.ndarray) -> np.ndarray:
    """Return the original's answer to each clean picture, which stands in for its label."""
    if _are_labels(clean):
        return np.unique(clean, axis=0, return_inverse=True)[1].ravel()
    return _log_odds(clean[None])[0].argmax(axis=-1)


def choose(compared: Mapping[Treatment, np.ndarray], sources: np.ndarray, classes: np.ndarray) -> Evidence:
    """Choose a route's treatment, from what `compare` gives for its pictures under each treatment.

    Every class counts the same in the gain, so a treatment cannot trade a rare class for a common one.
    """
    tried = []
    for treatment in sorted(compared.keys() - {Treatment.ORIGINAL}):
        changes = pd.DataFrame(compared[treatment] - compared[Treatment.ORIGINAL], columns=["gain", "step"])
        steps = changes["step"].groupby(sources).mean()
        p = float(stats.wilcoxon(steps, alternative="less").pvalue) if np.count_nonzero(steps) > 1 else 1.0
        by_class = changes["gain"].groupby([classes, sources]).mean().groupby(level=0).mean()
        gain = float(by_class.mean()) if len(steps) else 0.0
        helps = p <= ALPHA and gain >= LEAST_GAIN
        tried.append(Evidence(treatment if helps else Treatment.ORIGINAL, len(steps), round(gain, 4), p))
    return max(tried, key=lambda each: (each.treatment != Treatment.ORIGINAL, each.gain))


def _are_labels(clean: np.ndarray) -> bool:
    return clean.dtype.kind != "f" or (clean.shape[1] == 1 and not (clean % 1).any())


def _log_odds(outputs: np.ndarray) -> np.ndarray:
    """Turn outputs (versions, pictures, scores) into log odds. The last version is the clean one."""
    outputs, bounded = outputs.astype(float), -1e-6 <= outputs[-1].min() <= outputs[-1].max() <= 1 + 1e-6
    if outputs.shape[-1] == 1:
        outputs = np.concatenate([1 - outputs if bounded else 0 * outputs, outputs], axis=-1)
    return np.nan_to_num(np.log(outputs.clip(min=TINY)) if bounded else outputs)
