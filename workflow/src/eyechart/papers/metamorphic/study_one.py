"""Study 1 of Xu et al.: rho of the positive group against random negative groups, by four tests."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from eyechart.core.predictions import Predictions
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.evaluate.support import Support, classes_to_test
from eyechart.rectify.rule import Weights
from eyechart.settings.sections import Settings

TESTS = ("anova", "welch", "kruskal", "dunnett")
QUARTILES = (0, 0.25, 0.5, 0.75, 1)
SUMMARIES: dict[str, Callable[..., Any]] = {
    "median": np.nanmedian,
    "mean": np.nanmean,
    "min": np.nanmin,
    "max": np.nanmax,
    "std": partial(np.nanstd, ddof=1),
}


def study_one(clean: Predictions, truth: Truth, settings: Settings) -> Tables:
    """Make the tables `paper_tests` and `rho`, for each class against the rest."""
    return stacked(
        keyed({"paper_tests": with_summaries(p_values(groups)), "rho": _spread(sides, groups)}, label=label)
        for label, sides, groups in _grouped(clean, truth, settings, np.random.default_rng(settings.seed))
    )


def flags(clean: Predictions, truth: Truth, settings: Settings, rng: np.random.Generator) -> bool:
    """Tell whether any class fails. As in the paper, one passes if all four median p-values are small."""
    return not all(
        (p_values(groups).fillna(1).median() <= settings.verify.alpha).all()
        for *_, groups in _grouped(clean, truth, settings, rng)
    )


def _grouped(
    clean: Predictions, truth: Truth, settings: Settings, rng: np.random.Generator
) -> Iterator[tuple[str, dict[str, np.ndarray], np.ndarray]]:
    """Yield each class's name, the rho of its own sources and of the rest, and the paper's groups."""
    blocks, votes = settings.block_layout, clean.votes
    for label in classes_to_test(votes, truth):
        support = Support.of(votes, truth, label, blocks)
        rho = support.rho(blocks, Weights.of(settings))
        sides = {"own": rho[support.member], "rest": rho[~support.member]}
        yield truth.classes[label], sides, draw_groups(rho, support.member, settings.verify.groups, rng)


def _spread(sides: dict[str, np.ndarray], groups: np.ndarray) -> pd.DataFrame:
    """Tabulate what a box plot shows of each side and of each negative group."""
    filled = {name: rho for name, rho in sides.items() if len(rho)}
    rows = [(name, len(rho), rho.mean(), *np.quantile(rho, QUARTILES)) for name, rho in filled.items()]
    if groups.size:
        boxes = np.column_stack([groups.mean(axis=1), np.quantile(groups, QUARTILES, axis=1).T])
        rows += [(str(number), groups.shape[1], *box) for number, box in enumerate(boxes[1:], 1)]
    return pd.DataFrame(rows, columns=["group", "sources", "mean", "min", "q1", "median", "q3", "max"])


def draw_groups(rho: np.ndarray, member: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Draw the positive group, then `count` negative ones: (1 + count, size of the smaller side)."""
    sides = rho[member], rho[~member]
    size = min(map(len, sides))
    return np.array([rng.choice(sides[group > 0], size, replace=False) for group in range(1 + count)])


def p_values(groups: np.ndarray) -> pd.DataFrame:
    """Return two-sided p-values, a row per negative group. They are NaN where all values are equal."""
    from scipy import stats  # It is slow to import, and figures need only the names of the tests.

    negatives = groups[1:]
    if groups.shape[1] < 2:
        return pd.DataFrame(np.nan, index=range(len(negatives)), columns=list(TESTS))
    positives = np.broadcast_to(groups[0], negatives.shape)
    varied, kruskal = np.ptp(np.hstack([positives, negatives]), axis=1) > 0, np.full(len(negatives), np.nan)
    if varied.any():  # SciPy before 1.17 raises on values that are all equal.
        kruskal[varied] = stats.kruskal(positives[varied], negatives[varied], axis=1).pvalue
    with warnings.catch_warnings(action="ignore"):  # Groups without spread make SciPy warn.
        columns = (
            stats.f_oneway(positives, negatives, axis=1).pvalue,
            stats.ttest_ind(positives, negatives, axis=1, equal_var=False).pvalue,
            kruskal,
            dunnett(groups),
        )
    return pd.DataFrame(dict(zip(TESTS, columns, strict=True)))


def dunnett(groups: np.ndarray) -> np.ndarray:
    """Run Dunnett's test of each group against the first.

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
    """Lay out the paper's Table 1: the groups, numbered from 1, then the summary rows."""
    values = table.to_numpy()
    with warnings.catch_warnings(action="ignore"):  # A column that holds only NaN makes NumPy warn.
        summaries = [summary(values, axis=0) for summary in SUMMARIES.values()]
    groups = [*map(str, range(1, len(values) + 1)), *SUMMARIES]
    return pd.DataFrame({"group": groups, **dict(zip(TESTS, np.vstack([values, *summaries]).T, strict=True))})
