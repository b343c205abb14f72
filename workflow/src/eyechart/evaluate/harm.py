"""This measures how much each degradation harms a subject, and how much of it the subject tolerates."""

import math
from dataclasses import dataclass

import pandas as pd

from eyechart.core.tables import groups
from eyechart.evaluate.losses import FALL, falls


@dataclass(frozen=True)
class Harm:
    mode: str
    loss: float  # The mean loss of balanced accuracy over the degraded levels.
    limit_level: int  # The last level that the subject tolerates.
    limit: str
    levels: int
    last: str
    last_accuracy: float

    @property
    def has_limit(self) -> bool:
        return self.limit_level < self.levels


def harms(levels: pd.DataFrame, classes: pd.DataFrame) -> list[Harm]:
    """Rank one subject's modes from the most harmful to the least.

    The limit ends before the first level at which a class falls off, or the mean loses more than `FALL` as
    measured, since few images must not make the limit wide.
    """
    class_falls = classes[falls(classes)].groupby("mode")["eval_level"].min()
    modes = [(mode, rows) for mode, rows in groups(levels, "mode") if len(rows) > 1]
    by_mode = [_harm(mode, rows, class_falls.get(mode, math.inf)) for mode, rows in modes]
    return sorted(by_mode, key=lambda harm: -harm.loss)


def _harm(mode: str, rows: pd.DataFrame, class_falls_at: float) -> Harm:
    within_limit = (rows["gain"] >= -FALL) & (rows["eval_level"] < class_falls_at)
    tolerated = rows[within_limit.cummin()].iloc[-1]
    loss, last = round(-float(rows["gain"].iloc[1:].mean()), 10) + 0.0, rows.iloc[-1]
    limit = int(tolerated["eval_level"]), tolerated["strength"]
    return Harm(mode, loss, *limit, len(rows), last["strength"], round(float(last["balanced_accuracy"]), 10))
