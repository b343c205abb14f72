"""Whether a model is worse than the baseline, on the same images."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN, ByMode
from eyechart.core.scores import accuracy, gain
from eyechart.core.settings import Settings
from eyechart.core.significance import holm, sign_flip_p
from eyechart.core.tables import Row, Tables, groups, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import Degradation
from eyechart.evaluate.breaks import first_failures

ALL_MODES = "all modes"
LEAST_LOSS = 0.01  # A share of less means nothing.


def difference_tables(
    model: ByMode, baseline: ByMode, truth: Truth, names: np.ndarray, settings: Settings
) -> Tables:
    """The paired change in accuracy over all levels of each mode, and the images that are newly wrong.

    `p_worse` is corrected for the number of modes. It is held to half of alpha, as one end of an interval is.
    """
    parts = []
    for mode in settings.modes:
        new, old = model[mode].labels, baseline[mode].labels
        right, was_right = (labels[0] == truth.labels[:, None] for labels in (new, old))
        row = _paired(new, old, truth) | {"p_worse": p_worse(new, old, truth)}
        if new.shape[-1] > 1:
            row |= {
                f"degraded_{key}": value for key, value in gain(new[..., 1:], old[..., 1:], truth).items()
            }
        found = {
            "model_differences": [row],
            "model_difference_levels": list(_by_level(new, old, truth, degradation_of(mode, settings))),
            "model_regressions": first_failures(was_right & ~right, model[mode], truth, names),
        }
        parts.append(keyed(found, mode=mode))
    tables = stacked(parts)
    differences = tables["model_differences"]
    differences["p_worse"] = holm(differences["p_worse"].to_numpy())
    differences["worse"] = differences["p_worse"] <= settings.verify.alpha / 2
    return tables


def _paired(new: np.ndarray, old: np.ndarray, truth: Truth) -> Row:
    before = {f"baseline_{key}": value for key, value in accuracy(old, truth).items()}
    return accuracy(new, truth) | before | gain(new, old, truth)


def _by_level(new: np.ndarray, old: np.ndarray, truth: Truth, degradation: Degradation) -> Iterator[Row]:
    for index in range(new.shape[-1]):
        place = {"eval_level": index + 1, "strength": degradation.describe(index + 1)}
        yield place | _paired(new[..., [index]], old[..., [index]], truth)


def p_worse(predicted: np.ndarray, baseline: np.ndarray, truth: Truth) -> float:
    """The chance of so many more mistakes than the baseline makes, were the two equally good."""
    lost = (baseline == truth.labels[:, None]).astype(int) - (predicted == truth.labels[:, None])
    return sign_flip_p(np.bincount(truth.sources, lost.sum(axis=(0, 2))))


def won_back(levels: pd.DataFrame) -> dict[str, Row]:
    """By mode, and for all together: the share of the baseline's loss at degraded levels that is regained."""
    clean = levels.loc[levels["mode"] == CLEAN, "baseline_accuracy"].item()
    degraded, found = levels[levels["eval_level"] > 1], {}
    for mode, rows in [*groups(degraded, "mode"), (ALL_MODES, degraded)]:
        before, after = (float(rows[column].mean()) for column in ("baseline_accuracy", "accuracy"))
        share = (after - before) / (clean - before) if clean - before >= LEAST_LOSS else None
        found[mode] = {"before": before, "after": after, "share": share}
    return found
