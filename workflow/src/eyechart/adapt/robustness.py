"""Accuracy for every training level against every evaluation level (the paper's Fig. 1)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from eyechart.scores import Truth, accuracy, gain

FALL = 0.05  # Accuracy falls off where the paired interval shows a loss of more than this.


def level_rows(predicted: np.ndarray, truth: Truth, trained_at: int = 0) -> Iterator[dict[str, Any]]:
    """Per level of (repeats, images, levels): accuracy, and its change from the level index `trained_at`."""
    reference = predicted[..., [trained_at]]
    for level in range(predicted.shape[-1]):
        scored = predicted[..., [level]]
        yield {"eval_level": level + 1, **accuracy(scored, truth), **gain(scored, reference, truth)}


def falls_off_at(levels: pd.DataFrame) -> int | None:
    """The first level with a clear loss, from the `level_rows` of a classifier."""
    fallen = levels.loc[levels["gain_high"] < -FALL, "eval_level"]
    return int(fallen.min()) if len(fallen) else None


def summarise_robustness(robustness: pd.DataFrame) -> pd.DataFrame:
    """Each matrix as numbers: accuracy at level 1, at equal (relative) and at unequal (absolute) levels."""
    rows = []
    for (mode, feature, classifier), cells in robustness.groupby(
        ["mode", "feature", "classifier"], sort=False
    ):
        same = cells["train_level"] == cells["eval_level"]
        from_clean = cells[cells["train_level"] == 1]
        rows.append(
            {
                "mode": mode,
                "feature": feature,
                "classifier": classifier,
                "original": from_clean["accuracy"].iloc[0],
                "relative": cells.loc[same, "accuracy"].mean() if same.sum() > 1 else np.nan,
                "absolute": cells.loc[~same, "accuracy"].mean(),
                "falls_off_at": falls_off_at(from_clean),
            }
        )
    return pd.DataFrame(rows).astype({"falls_off_at": "Int64"})
