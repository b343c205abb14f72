"""Scores and 95% intervals that count each source once.

`predicted` is class indices of shape (..., images, levels), with `ABSENT` where there is no answer. An index
past the classes of the truth is a class that only the subject knows.
"""

import functools

import numpy as np
from scipy import sparse, special

from eyechart.core.predictions import ABSENT
from eyechart.core.truth import Truth

RESAMPLES = 1000


def mean_by_source(values: np.ndarray, sources: np.ndarray) -> tuple[float, float, int]:
    """The mean, its variance when whole sources are sampled, and the number of sources."""
    sizes = np.bincount(sources)
    count = int(np.count_nonzero(sizes))
    mean = float(values.mean())
    residuals = np.bincount(sources, values) - mean * sizes
    return mean, float(residuals @ residuals) / len(values) ** 2 * count / max(count - 1, 1), count


def wilson(share: float, variance: float, units: int) -> tuple[float, float]:
    """Wilson's interval at the sample size that the variance implies, or at `units` where it is zero."""
    size = share * (1 - share) / variance if variance > 1e-15 else units
    z = special.ndtri(0.975)
    centre = share + z**2 / (2 * size)
    reach = z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2))
    low, high = np.clip((centre + np.array([-reach, reach])) / (1 + z**2 / size), 0, 1).round(12)
    return float(low), float(high)


def with_interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: float(value), f"{name}_low": float(low), f"{name}_high": float(high)}


def rate(name: str, events: np.ndarray, sources: np.ndarray) -> dict[str, float]:
    share, variance, units = mean_by_source(events, sources)
    return with_interval(name, share, *wilson(share, variance, units))


def mean_with_interval(
    name: str, values: np.ndarray, sources: np.ndarray, least: float, most: float = np.inf
) -> dict[str, float]:
    """A t interval, cut off at what the mean can be."""
    mean, variance, units = mean_by_source(values, sources)
    reach = special.stdtrit(max(units - 1, 1), 0.975) * np.sqrt(variance)
    return with_interval(name, mean, max(mean - reach, least), min(mean + reach, most))


def accuracy(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    predicted, labels, sources = truth.flatten(predicted)
    return rate("accuracy", predicted == labels, sources)


def balanced_accuracy(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    """The mean accuracy of the classes that are scored, and what guessing would reach."""
    predicted, labels, _ = truth.flatten(predicted)
    sizes = np.bincount(labels)
    recalls = np.bincount(labels, predicted == labels)[sizes > 0] / sizes[sizes > 0]
    return {"balanced_accuracy": float(recalls.mean()), "chance": 1 / len(recalls)}


def gain(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> dict[str, float]:
    """The change in accuracy from `baseline` to `predicted`, with a paired t interval."""
    after, labels, sources = truth.flatten(predicted)
    before = baseline[predicted != ABSENT]
    return mean_with_interval("gain", (after == labels).astype(float) - (before == labels), sources, -1, 1)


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
    # Rounded, so that equally good candidates tie whatever the order of their classes.
    return round(float(_mcc_of_margins(np.bincount(columns, minlength=width)[None].astype(float))[0]), 12)


def resampled_mcc(predicted: np.ndarray, truth: Truth) -> np.ndarray:
    """The MCC of bootstrap samples of the sources. Calls on the same sources share their samples."""
    columns, sources, width = _margins(predicted, truth)
    present, units = np.unique(sources, return_inverse=True)
    per_source = sparse.csr_array((np.ones(len(columns)), (columns, units)), (width, len(present)))
    totals = [per_source @ draws.T for draws in np.split(_bootstrap_counts(len(present)), 10)]
    return _mcc_of_margins(np.hstack(totals).T)


@functools.lru_cache(maxsize=8)
def _bootstrap_counts(sources: int) -> np.ndarray:
    """How often each sample draws each source: (RESAMPLES, sources)."""
    rng = np.random.default_rng(0)
    draws = (rng.integers(sources, size=sources) for _ in range(RESAMPLES))
    return np.array([np.bincount(drawn, minlength=sources).astype(np.uint8) for drawn in draws])


def score(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    low, high = np.quantile(resampled_mcc(predicted, truth), [0.025, 0.975])
    return accuracy(predicted, truth) | with_interval("mcc", mcc(predicted, truth), low, high)
