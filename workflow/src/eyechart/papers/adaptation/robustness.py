"""Accuracy for every training level against every evaluation level (the paper's Fig. 1)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from eyechart.core.folds import NEVER, UNUSED
from eyechart.core.tables import Row
from eyechart.evaluate.levels import level_rows
from eyechart.evaluate.losses import falls_off_at
from eyechart.papers.adaptation.sets import Experiment

if TYPE_CHECKING:
    from eyechart.classify.crossval import CrossValidation


def robustness_rows(validation: "CrossValidation", sets: Sequence[Experiment] | None) -> Iterator[Row]:
    """Train on each level alone, and score on every level.

    With the paper's `sets`, A trains and B is scored, as in the paper. Without them the run's folds are used.
    """
    samples, protocol = validation.samples, "folds" if validation.folds.cross_validated else "your split"
    if sets:
        outer, protocol = np.full_like(validation.folds.outer, UNUSED), "set A for set B"
        outer[:, sets[0].train], outer[:, sets[0].test] = NEVER, 0
        validation = replace(validation, folds=replace(validation.folds, outer=outer))
    for level in range(samples.whole.shape[1]):
        one_level = replace(validation, samples=samples.at_levels(slice(level, level + 1)))
        predicted = one_level.outer(scored=samples).labels
        for row in level_rows(predicted, validation.truth, level):
            yield {"train_level": level + 1, **row, "protocol": protocol}


def summarise_robustness(robustness: pd.DataFrame) -> pd.DataFrame:
    """Reduce each matrix to its accuracy at level 1, at equal (relative) and unequal (absolute) levels."""
    rows = []
    keys = ["mode", "model", "feature", "classifier"]
    for key, cells in robustness.groupby(keys, sort=False):
        same = cells["train_level"] == cells["eval_level"]
        from_clean = cells[cells["train_level"] == 1]
        rows.append(
            {
                **dict(zip(keys, key, strict=True)),
                "original": from_clean["accuracy"].iloc[0],
                "relative": cells.loc[same, "accuracy"].mean() if same.sum() > 1 else np.nan,
                "absolute": cells.loc[~same, "accuracy"].mean(),
                "falls_off_at": falls_off_at(from_clean),
            }
        )
    return pd.DataFrame(rows).astype({"falls_off_at": "Int64"})
