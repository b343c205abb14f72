"""Study 1 of Xu et al.: rho of the positive group against random negative groups, by four tests."""

import warnings

import numpy as np
import pandas as pd
from scipy import special, stats

TESTS = ("anova", "welch", "kruskal", "dunnett")
SUMMARIES = ("median", "mean", "min", "max", "std")


def draw_groups(rho: np.ndarray, member: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The positive group, then `count` negative ones: (1 + count, size of the smaller side)."""
    sides = rho[member], rho[~member]
    size = min(map(len, sides))
    return np.array([rng.choice(sides[group > 0], size, replace=False) for group in range(1 + count)])


def p_values(groups: np.ndarray) -> pd.DataFrame:
    """Two-sided p-values, a row per negative group. They are NaN where all values are one."""
    negatives = groups[1:]
    if groups.shape[1] < 2:
        return pd.DataFrame(np.nan, index=range(len(negatives)), columns=list(TESTS))
    positives = np.broadcast_to(groups[0], negatives.shape)
    with warnings.catch_warnings(action="ignore"):  # Groups without spread.
        columns = (
            stats.f_oneway(positives, negatives, axis=1).pvalue,
            stats.ttest_ind(positives, negatives, axis=1, equal_var=False).pvalue,
            stats.kruskal(positives, negatives, axis=1).pvalue,
            dunnett(groups),
        )
    return pd.DataFrame(dict(zip(TESTS, columns, strict=True)))


def dunnett(groups: np.ndarray) -> np.ndarray:
    """Dunnett's test of each group against the first.

    Groups of equal size reduce the test to a double integral, over the first group's mean and the pooled
    spread. That is hundreds of times quicker than SciPy's general, random method.
    """
    count, size = groups.shape
    means = groups.mean(axis=1)
    t = np.abs(means[1:] - means[0]) / np.sqrt(2 * groups.var(axis=1, ddof=1).mean() / size)
    freedom = count * (size - 1)
    z, weights = np.polynomial.hermite_e.hermegauss(48)
    weights = weights / weights.sum()
    spread = np.sqrt(special.chdtri(freedom, special.ndtr(z).clip(1e-15, 1 - 1e-15)) / freedom)
    reach = np.sqrt(2) * t[:, None, None] * spread[:, None]
    within = (special.ndtr(z + reach) - special.ndtr(z - reach)) ** (count - 1)
    return np.maximum(1 - within @ weights @ weights, 0)


def with_summaries(table: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table 1: the groups, numbered from 1, then the summary rows."""
    numbered = table.set_axis([str(number + 1) for number in range(len(table))])
    with warnings.catch_warnings(action="ignore"):  # Columns of NaN alone.
        return pd.concat([numbered, table.agg(list(SUMMARIES))]).reset_index(names="group")
