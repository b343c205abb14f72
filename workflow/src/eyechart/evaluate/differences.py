"""These tables show whether a model is worse than the baseline on the same images."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN, ByMode
from eyechart.core.scores import accuracy, balanced_accuracy, gain, p_worse
from eyechart.core.significance import holm
from eyechart.core.tables import Row, Tables, groups, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import Degradation
from eyechart.evaluate.breaks import first_failures
from eyechart.evaluate.losses import LARGE, class_changes
from eyechart.settings.sections import Settings

ALL_MODES = "all modes"
LEAST_LOSS = 0.01  # Below this loss, the share that is won back means nothing.


def difference_tables(
    model: ByMode, baseline: ByMode, truth: Truth, names: np.ndarray, settings: Settings
) -> Tables:
    """Tabulate the paired change in balanced accuracy by mode, level and class, and the new mistakes.

    A mode is `worse` if its loss over all levels is large or clear. For that, `p_worse` is corrected for the
    number of modes, and held to half of alpha, as one end of an interval is.
    """
    parts = []
    for mode in settings.modes:
        new, old = model[mode].labels, baseline[mode].labels
        right, was_right = (labels[0] == truth.labels[:, None] for labels in (new, old))
        row = _paired(new, old, truth)
        if new.shape[-1] > 1:
            degraded = gain(new[..., 1:], old[..., 1:], truth)
            row |= {f"degraded_{key}": value for key, value in degraded.items()}
        of_mode = {
            "model_differences": [row],
            "model_difference_levels": list(_by_level(new, old, truth, degradation_of(mode, settings))),
            "model_class_differences": class_changes(new, old, truth),
            "model_regressions": first_failures(was_right & ~right, model[mode], truth, names),
        }
        parts.append(keyed(of_mode, mode=mode))
    tables = stacked(parts)
    differences = tables["model_differences"]
    differences["p_worse"] = holm(differences["p_worse"].to_numpy())
    differences["worse"] = differences["large_loss"] | (differences["p_worse"] <= settings.verify.alpha / 2)
    return tables


def _paired(new: np.ndarray, old: np.ndarray, truth: Truth) -> Row:
    after, before = (accuracy(each, truth) | balanced_accuracy(each, truth) for each in (new, old))
    del after["chance"], before["chance"]
    row = after | {f"baseline_{key}": value for key, value in before.items()} | gain(new, old, truth)
    return row | {"p_worse": p_worse(new, old, truth), "large_loss": row["gain"] < -LARGE}


def _by_level(new: np.ndarray, old: np.ndarray, truth: Truth, degradation: Degradation) -> Iterator[Row]:
    for index in range(new.shape[-1]):
        place = {"eval_level": index + 1, "strength": degradation.describe(index + 1)}
        yield place | _paired(new[..., [index]], old[..., [index]], truth)


def won_back(levels: pd.DataFrame) -> dict[str, Row]:
    """Compute the share of the baseline's loss at degraded levels that is regained, by mode and overall."""
    clean = levels.loc[levels["mode"] == CLEAN, "baseline_balanced_accuracy"].item()
    degraded, regained = levels[levels["eval_level"] > 1], {}
    for mode, rows in [*groups(degraded, "mode"), (ALL_MODES, degraded)]:
        before, after = rows[["baseline_balanced_accuracy", "balanced_accuracy"]].mean().tolist()
        share = (after - before) / (clean - before) if clean - before >= LEAST_LOSS else None
        regained[mode] = {"before": before, "after": after, "share": share}
    return regained
