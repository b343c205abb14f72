"""Scores and 95% intervals that count each source once.

Predictions are class indices of shape (..., images, levels), with `ABSENT` where none was made.
"""

import functools
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

ABSENT = -1
RESAMPLES = 1000


@dataclass(frozen=True)
class Truth:
    """What is known of each image: its class, as an index into `classes`, and its source."""

    labels: np.ndarray
    sources: np.ndarray
    classes: tuple[str, ...]
    positive: int | None = None

    @classmethod
    def of(cls, manifest: pd.DataFrame, positive: str | None = None) -> "Truth":
        labels, names = pd.factorize(manifest["label"], sort=True)
        classes = tuple(names)
        index = None if positive is None else classes.index(positive)
        return cls(labels, manifest["source"].to_numpy(), classes, index)

    def take(self, rows: np.ndarray) -> "Truth":
        return replace(self, labels=self.labels[rows], sources=self.sources[rows])

    def flatten(self, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The prediction, label and source of every prediction that was made."""
        made = predicted != ABSENT
        labels, sources = (
            np.broadcast_to(per[:, None], made.shape)[made] for per in (self.labels, self.sources)
        )
        return predicted[made], labels, sources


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


def accuracy(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    predicted, labels, sources = truth.flatten(predicted)
    return rate("accuracy", predicted == labels, sources)


def gain(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> dict[str, float]:
    """The change in accuracy from `baseline` to `predicted`, with a paired t interval."""
    after, labels, sources = truth.flatten(predicted)
    before = baseline[predicted != ABSENT]
    mean, variance, units = mean_by_source((after == labels).astype(float) - (before == labels), sources)
    reach = special.stdtrit(max(units - 1, 1), 0.975) * np.sqrt(variance)
    return with_interval("gain", mean, max(mean - reach, -1), min(mean + reach, 1))


def margins(predicted: np.ndarray, truth: Truth, *, by_source: bool = False) -> np.ndarray:
    """All that the MCC needs, (units, 1 + 2 * classes): hits, then true and predicted counts per class."""
    predicted, labels, sources = truth.flatten(predicted)
    classes = len(truth.classes)
    units = np.unique(sources, return_inverse=True)[1] if by_source else np.zeros_like(sources)
    count = units.max(initial=0) + 1
    tallies = [np.bincount(units * classes + side, minlength=count * classes) for side in (labels, predicted)]
    hits = np.bincount(units, predicted == labels, count).astype(float)
    return np.column_stack([hits, *(tally.reshape(count, classes) for tally in tallies)])


def mcc_of_margins(totals: np.ndarray) -> np.ndarray:
    """Matthews' correlation along the last axis; zero where either side holds one class."""
    true, predicted = np.split(totals[..., 1:], 2, axis=-1)
    size = true.sum(-1)
    spread = np.sqrt((size**2 - (true**2).sum(-1)) * (size**2 - (predicted**2).sum(-1)))
    agreement = totals[..., 0] * size - (true * predicted).sum(-1)
    return np.divide(agreement, spread, out=np.zeros_like(agreement), where=spread > 0)


def mcc(predicted: np.ndarray, truth: Truth) -> float:
    # Rounded, so that equally good candidates tie whatever the order of their classes.
    return round(float(mcc_of_margins(margins(predicted, truth))[0]), 12)


def resampled_mcc(predicted: np.ndarray, truth: Truth) -> np.ndarray:
    """The MCC of bootstrap samples of the sources. Calls on the same sources share their samples."""
    per_source = margins(predicted, truth, by_source=True)
    totals = [draws @ per_source for draws in np.split(_bootstrap_counts(len(per_source)), 10)]
    return mcc_of_margins(np.vstack(totals))


@functools.lru_cache(maxsize=8)
def _bootstrap_counts(sources: int) -> np.ndarray:
    """How often each sample draws each source: (RESAMPLES, sources)."""
    rng = np.random.default_rng(0)
    draws = (rng.integers(sources, size=sources) for _ in range(RESAMPLES))
    return np.array([np.bincount(drawn, minlength=sources).astype(np.uint8) for drawn in draws])


def score(predicted: np.ndarray, truth: Truth) -> dict[str, float]:
    low, high = np.quantile(resampled_mcc(predicted, truth), [0.025, 0.975])
    return accuracy(predicted, truth) | with_interval("mcc", mcc(predicted, truth), low, high)
