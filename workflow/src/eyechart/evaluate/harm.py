"""How much each degradation harms a subject, and how much of it the subject bears."""

import math
from collections.abc import Iterator

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row, groups
from eyechart.evaluate.losses import FALL, falls


def harm_rows(levels: pd.DataFrame, classes: pd.DataFrame) -> Iterator[Row]:
    """For each model as it is used, its modes from the most harmful to the least.

    `loss` is the mean loss of balanced accuracy over the degraded levels. The `limit` ends before the first
    level at which a class falls off, or the mean loses more than `FALL` as measured, since few images must
    not make the limit wide.
    """
    used = levels[(levels["training"] == levels["training"].iloc[-1]) & (levels["mode"] != CLEAN)]
    class_falls = classes[falls(classes)].groupby(["model", "mode"])["eval_level"].min()
    for model, own in groups(used, "model"):
        found = [
            {"model": model, "mode": mode, **_harm(rows, class_falls.get((model, mode), math.inf))}
            for mode, rows in groups(own, "mode")
            if len(rows) > 1
        ]
        yield from sorted(found, key=lambda row: -row["loss"])


def _harm(rows: pd.DataFrame, class_falls_at: float) -> Row:
    borne = rows[((rows["gain"] >= -FALL) & (rows["eval_level"] < class_falls_at)).cummin()].iloc[-1]
    return {
        "loss": round(-float(rows["gain"].iloc[1:].mean()), 10) + 0.0,
        "limit_level": int(borne["eval_level"]),
        "limit": borne["strength"],
        "levels": len(rows),
        "last": rows["strength"].iloc[-1],
        "last_accuracy": round(float(rows["balanced_accuracy"].iloc[-1]), 10),
    }
