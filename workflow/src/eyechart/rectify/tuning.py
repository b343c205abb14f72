"""Choosing a rule from inner folds, with "leave the labels alone" as the choice to beat."""

from itertools import combinations_with_replacement, product

import numpy as np

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import ABSENT
from eyechart.core.scores import mcc, resampled_mcc
from eyechart.core.truth import Truth
from eyechart.rectify.rule import Evidence, Rule, Weights

SEPARATION_SHARES = (0.4, 0.0, 0.7)  # The separation blocks' share of the weight. The paper's is first.
THRESHOLDS = (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95)
RISK = 0.005  # This is strict, because the rule under test is the best of many.


def tune(votes: np.ndarray, truth: Truth, blocks: Blocks) -> Rule | None:
    """Return the best rule on out-of-fold votes (..., images, levels, views), or None unless it helps.

    A rule helps when it raises the MCC in all but `RISK` of bootstrap samples of the sources.
    """
    original = votes[..., 0]
    if (original == ABSENT).all():
        return None
    thresholds = list(product(THRESHOLDS, repeat=2))
    if truth.positive is not None:  # One rho meets both thresholds, and the outer two switch a side off.
        thresholds = list(combinations_with_replacement((0, *THRESHOLDS, 1.05), 2))
    best, best_mcc, labels = None, mcc(original, truth), original
    for share in SEPARATION_SHARES:
        weights = Weights.divided(blocks, share)
        evidence = Evidence.of(votes, blocks, weights, truth.positive)
        for t1, t2 in thresholds:
            decided = evidence.decide(t1, t2)
            if (reached := mcc(decided, truth)) > best_mcc:
                best, best_mcc, labels = Rule(t1, t2, weights), reached, decided
    if best is None or np.quantile(resampled_mcc(labels, truth) - resampled_mcc(original, truth), RISK) <= 0:
        return None
    return best
