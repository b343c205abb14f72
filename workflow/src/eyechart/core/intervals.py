"""95% intervals that count each source once, and keep their coverage when there are few sources.

A few sources may all happen to agree, and then say nothing of how far others would not. So the spread is
always taken with two imagined sources added, one at each end of what is possible, much as Agresti and Coull
do.

In the simulations of the tests, the intervals cover 94% to 100%.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

Weights = np.ndarray | None


class Spread(NamedTuple):
    mean: float
    variance: float  # The variance of the mean, with the two imagined sources added.
    sources: float  # The effective number: this many sources of equal size would tell as much.

    @classmethod
    def of(
        cls, values: np.ndarray, sources: np.ndarray, ends: tuple[float, float], weights: Weights = None
    ) -> "Spread":
        weights = np.ones(len(values)) if weights is None else weights
        sizes, totals = np.bincount(sources, weights), np.bincount(sources, weights * values)
        size, total = float(sizes.sum()), float(totals.sum())
        typical = float(sizes @ sizes) / size
        sizes, totals = np.append(sizes, [typical] * 2), np.append(totals, typical * np.array(ends))
        residuals = totals - sizes * totals.sum() / sizes.sum()
        variance = float(residuals @ residuals / sizes.sum() / size)
        return cls(total / size, variance, size / typical)


def t_quantile(sources: float) -> float:
    return float(special.stdtrit(sources + 1, 0.975))


def with_interval(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: float(value), f"{name}_low": float(low), f"{name}_high": float(high)}


def wilson(share: float, size: float, sources: float) -> tuple[float, float]:
    """Wilson's interval for a sample of that effective size, with Student's quantile."""
    from statsmodels.stats.proportion import proportion_confint  # Slow to import.

    alpha = 2 * special.ndtr(-t_quantile(sources))
    low, high = np.clip(proportion_confint(share * size, size, alpha, "wilson"), 0, 1).round(12)
    return float(low), float(high)


def rate(name: str, events: np.ndarray, sources: np.ndarray, weights: Weights = None) -> dict[str, float]:
    """A share, with Wilson's interval at the sample size that its spread implies."""
    share, variance, count = Spread.of(events, sources, (0, 1), weights)
    adjusted = (share * count + 1) / (count + 2)
    return with_interval(name, share, *wilson(share, adjusted * (1 - adjusted) / variance, count))


def bounded_mean(
    name: str, values: np.ndarray, sources: np.ndarray, ends: tuple[float, float], weights: Weights = None
) -> dict[str, float]:
    """The mean of values that lie between two `ends`, with a t interval."""
    mean, variance, count = Spread.of(values, sources, ends, weights)
    margin = t_quantile(count) * np.sqrt(variance)
    return with_interval(name, mean, max(mean - margin, ends[0]), min(mean + margin, ends[1]))


def upper_quantile(values: np.ndarray, share: float) -> float:
    """Return what at most `share` of future values will exceed, or the highest value if there are too few."""
    rank = int(np.ceil((len(values) + 1) * (1 - share)))
    return float(np.sort(values)[min(rank, len(values)) - 1])
