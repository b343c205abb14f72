"""Tests of significance that count each source once."""

import gc
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

PERMUTATIONS = 3999


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values."""
    from statsmodels.stats.multitest import multipletests  # Slow to import.

    gc.freeze()  # statsmodels runs the garbage collector, which would sweep the whole process on every call.
    try:
        return multipletests(p, method="holm")[1] if len(p) else p
    finally:
        gc.unfreeze()


def clustered_mcnemar_p(total: ArrayLike, squares: ArrayLike) -> np.ndarray:
    """The one-sided p-value of a low `total` of the sources' changes, if gains and losses are equally likely.

    `squares` is the sum of their squares, which is then the total's variance. Each source counts once,
    however many pictures it has. Where nothing changed, the chance is a half.
    """
    return special.ndtr(np.divide(total, np.sqrt(np.maximum(squares, 1e-18))))


def rank_sum_p(inside: np.ndarray, outside: np.ndarray) -> tuple[float, float]:
    """The one-sided p-values of a high and of a low sum of ranks `inside`, if the sides are random.

    This is a seeded permutation test, since the normal curve is far off when most values are tied.
    """
    if len(inside) > len(outside):
        return rank_sum_p(outside, inside)[::-1]
    _, which, counts = np.unique(np.concatenate([inside, outside]), return_inverse=True, return_counts=True)
    size, ranks = len(inside), 2 * counts.cumsum() - counts - counts.sum()  # Doubled and centred: integers.
    seen = ranks[which[:size]].sum()
    bounds = [_tail_bound(side * ranks, counts, size, side * seen) for side in (1, -1)]
    if min(bounds) < 1 / PERMUTATIONS:  # The permutations cannot show a chance this small.
        return bounds[0], bounds[1]
    method: Literal["count", "marginals"] = "count" if size < 8 * len(counts) else "marginals"
    draws = np.random.default_rng(0).multivariate_hypergeometric(counts, size, PERMUTATIONS, method=method)
    sums = draws @ ranks
    return (1 + (sums >= seen).sum()) / (1 + PERMUTATIONS), (1 + (sums <= seen).sum()) / (1 + PERMUTATIONS)


def _tail_bound(values: np.ndarray, counts: np.ndarray, size: int, total: float) -> float:
    """Chernoff's bound on the chance that `size` draws reach the total. It holds without replacement too."""
    tilts = np.geomspace(1e-2, 1e2, 60)[:, None] / max(np.abs(values).max(), 1)
    exponents = size * np.log(np.exp(tilts * values) @ counts / counts.sum()) - tilts[:, 0] * total
    return float(np.exp(min(exponents.min(), 0)))
