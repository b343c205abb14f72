"""The directional verdict on the three relations of Xu et al.

`separation` and `occlusion` (equations 1 and 2): blocks of a class vote for it more than other blocks do.
`larger_blocks` (equation 3): within a class, occlusion blocks vote for it no less than separation blocks.

The interval of an AUC makes no allowance for cross-validation.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import special

from eyechart.core.blocks import Blocks
from eyechart.core.intervals import wilson, with_interval
from eyechart.core.predictions import ByMode, Predictions, levels_with_blocks
from eyechart.core.significance import holm, rank_sum_p
from eyechart.core.tables import Row, Tables, keyed, stacked, weakest
from eyechart.core.truth import Truth
from eyechart.evaluate.support import RANKED, Support, classes_to_test
from eyechart.settings.sections import Settings

PAIRED = "larger_blocks"
MIN_SOURCES = 3
# A source counts as at most this many trials, which is its worth to an AUC at chance. Near an AUC of 1, the
# variance would promise far more.
MOST_TRIALS = 3

# Given a mode and the classes that violate a relation, it yields votes on blocks that were not enlarged.
Control = Callable[[str, Collection[str]], Iterable[np.ndarray]]


@dataclass(frozen=True)
class Test:
    """A test of one class against the rest. The effect is 0.5 at chance and 1 at best."""

    effect: float
    influence: np.ndarray  # Each source's pull on the effect; the squares sum to its variance.
    units: int
    p_for: float = np.nan  # It stays NaN where there is nothing to test.
    p_against: float = np.nan
    tied: bool = False  # All pairs are equal, which satisfies a "not less than".


def ranked_test(values: np.ndarray, support: Support, sources: int, with_p: bool) -> Test:
    """Run a permutation test of ranks each way, with the AUC and DeLong's components of its variance."""
    inside, outside = values[support.member], values[~support.member]
    units = min(len(inside), len(outside))
    if not units:
        return Test(np.nan, np.zeros(sources), 0)
    wins, losses = _share_below(inside, outside), 1 - _share_below(outside, inside)
    effect = float(wins.mean())
    influence = np.bincount(support.source[support.member], (wins - effect) / len(inside), sources)
    influence += np.bincount(support.source[~support.member], (losses - effect) / len(outside), sources)
    if not with_p or units < MIN_SOURCES or np.ptp(values) == 0:
        return Test(effect, influence, units)
    return Test(effect, influence, units, *rank_sum_p(inside, outside))


def allow_for_folds(test: Test) -> Test:
    """Double the variance behind the p-values, for votes that come from cross-validation.

    There each of two sources helps to predict the other, so a chance similarity between them counts twice.
    """
    p_for, p_against = special.ndtr(special.ndtri([test.p_for, test.p_against]) / np.sqrt(2))
    return replace(test, p_for=p_for, p_against=p_against)


def _share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    others = np.sort(others)
    below, not_above = np.searchsorted(others, values, "left"), np.searchsorted(others, values, "right")
    return (below + not_above) / (2 * len(others))


def paired_test(support: Support, sources: int) -> Test:
    """Run a sign test each way. The effect is the share of sources that agree, with ties counting half."""
    signs = np.sign(support.occlusion - support.separation)[support.member]
    if not len(signs):
        return Test(np.nan, np.zeros(sources), 0)
    effect = float(signs.mean() + 1) / 2
    influence = np.bincount(support.source[support.member], ((signs + 1) / 2 - effect) / len(signs), sources)
    shares = np.stack([support.separation, support.occlusion])
    if len(signs) < MIN_SOURCES or np.ptp(shares) == 0 or not shares[:, support.member].any():
        return Test(effect, influence, len(signs))
    more, less = (signs > 0).sum(), (signs < 0).sum()
    p_for, p_against = special.bdtr([less, more], more + less, 0.5)
    return Test(effect, influence, len(signs), p_for, p_against, tied=not more + less)


def class_tests(
    votes: np.ndarray, truth: Truth, blocks: Blocks, with_p: bool = True
) -> dict[str, dict[str, Test]]:
    """Test each relation for each class, given votes of shape (repeats, images, levels, views)."""
    sources = truth.sources.max() + 1
    tests: dict[str, dict[str, Test]] = {relation: {} for relation in (*RANKED, PAIRED)}
    for label in classes_to_test(votes, truth):
        name, support = truth.classes[label], Support.of(votes, truth, label, blocks)
        for relation in RANKED:
            tests[relation][name] = ranked_test(getattr(support, relation), support, sources, with_p)
        tests[PAIRED][name] = paired_test(support, sources)
    return tests


def verdict_tables(
    predictions: ByMode, truth: Truth, settings: Settings, control: Control | None = None
) -> Tables:
    """Tabulate the verdicts for every mode in which blocks have voted."""
    blocks, parts = settings.block_layout, []
    for mode in settings.modes:
        if len(levels_with_blocks(votes := predictions[mode].votes)):
            in_mode = partial(control, mode) if control else lambda violated: ()
            overall, per_class = judge(predictions[mode], truth, blocks, settings.verify.alpha, in_mode)
            of_mode = {
                "verification": overall,
                "verification_classes": per_class,
                "verification_levels": list(effects_by_level(votes, truth, blocks)),
            }
            parts.append(keyed(of_mode, mode=mode))
    return stacked(parts)


def judge(
    predictions: Predictions,
    truth: Truth,
    blocks: Blocks,
    alpha: float,
    control: Callable[[Collection[str]], Iterable[np.ndarray]] = lambda violated: (),
) -> tuple[list[Row], list[Row]]:
    """Return rows by relation, and by relation and class. A violation must also show in the control."""
    by_relation, overall, per_class = class_tests(predictions.votes, truth, blocks), [], []
    for relation, tests in by_relation.items():
        if predictions.cross_validated and relation in RANKED:
            tests = {label: allow_for_folds(test) for label, test in tests.items()}
        per_class += [{"relation": relation, **row, "enlarging": False} for row in _class_rows(tests, alpha)]
    if violated := [row for row in per_class if row["verdict"] == "violated"]:
        _excuse(violated, control({row["label"] for row in violated}), truth, blocks)
    for relation, tests in by_relation.items():
        rows = [row for row in per_class if row["relation"] == relation]
        verdict = _combine({row["verdict"] for row in rows})
        violations = [row["p"] for row in rows if row["verdict"] == "violated"]
        testable = [row["p"] for row in rows if row["p"] >= 0]
        p = min(violations) if violations else max(testable, default=np.nan)
        effects = {row["label"]: row["effect"] for row in rows}
        worst = {"weakest": weakest(effects), "weakest_effect": min(effects.values())}
        row = {"relation": relation, **_effect(*tests.values()), "p": p, "verdict": verdict, **worst}
        overall.append(row | {"enlarging": any(each["enlarging"] for each in rows)})
    return overall, per_class


def _excuse(violated: list[Row], controls: Iterable[np.ndarray], truth: Truth, blocks: Blocks) -> None:
    """Call a violation inconclusive if it is gone once the blocks keep their scale."""
    for votes in controls:
        tests = class_tests(votes, truth, blocks, with_p=False)
        for row in violated:
            effect = tests[row["relation"]][row["label"]].effect
            if effect > 0.5 or (effect == 0.5 and row["relation"] == PAIRED):  # Only that one may tie.
                row |= {"verdict": "inconclusive", "p": np.nan, "enlarging": True}
        if all(row["enlarging"] for row in violated):
            return


def effects_by_level(votes: np.ndarray, truth: Truth, blocks: Blocks) -> Iterator[Row]:
    for level in levels_with_blocks(votes):
        for relation, tests in class_tests(votes[:, :, [level]], truth, blocks, with_p=False).items():
            yield {"relation": relation, "level": level + 1, **_effect(*tests.values())}


def _class_rows(tests: dict[str, Test], alpha: float) -> Iterator[Row]:
    """Yield the verdicts after Holm's correction over the classes. `p` is for the verdict's direction."""
    raw = np.array([(test.p_for, test.p_against) for test in tests.values()])
    adjusted = (holm(np.nan_to_num(side, nan=1)) for side in raw.T)
    for (label, test), p_for, p_against in zip(tests.items(), *adjusted, strict=True):
        if np.isnan(test.p_for):
            verdict, p = "untestable", np.nan
        elif p_against <= alpha:
            verdict, p = "violated", p_against
        else:
            verdict, p = "holds" if p_for <= alpha or test.tied else "inconclusive", p_for
        yield {"label": label, "sources": test.units, **_effect(test), "p": p, "verdict": verdict}


def _combine(verdicts: set[str]) -> str:
    if "violated" in verdicts:
        return "violated"
    return verdicts.pop() if len(verdicts) == 1 else "inconclusive"


def _effect(*tests: Test) -> dict[str, float]:
    """Return the mean effect of some classes, with its interval."""
    effect = float(np.mean([test.effect for test in tests]))
    if np.isnan(effect):
        return with_interval("effect", effect, effect, effect)
    variance = float(np.square(np.mean([test.influence for test in tests], axis=0)).sum())
    units = sum(test.units for test in tests)
    # A class of one or two sources does not show its own variance, so each source then counts as one trial.
    known = variance > 1e-15 and min(test.units for test in tests) >= MIN_SOURCES
    size = min(effect * (1 - effect) / variance, MOST_TRIALS * units) if known else units
    return with_interval("effect", effect, *wilson(effect, size, units))
