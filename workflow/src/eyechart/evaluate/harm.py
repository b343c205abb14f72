"""How much each degradation harms a subject, and how much of it the subject bears."""

from collections.abc import Iterator

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row, groups
from eyechart.evaluate.levels import FALL


def harm_rows(levels: pd.DataFrame) -> Iterator[Row]:
    """For each model as it is used, its modes from the most harmful to the least.

    `loss` is the mean over the degraded levels. `limit` is the last level before any that loses more than
    `FALL`, as measured: a limit must not be wide merely because the images are few.
    """
    used = levels[(levels["training"] == levels["training"].iloc[-1]) & (levels["mode"] != CLEAN)]
    for model, own in groups(used, "model"):
        found = [
            {"model": model, "mode": mode, **_harm(rows)}
            for mode, rows in groups(own, "mode")
            if len(rows) > 1
        ]
        yield from sorted(found, key=lambda row: -row["loss"])


def _harm(rows: pd.DataFrame) -> Row:
    borne = rows[(rows["gain"] >= -FALL - 1e-9).cummin()].iloc[-1]
    return {
        "loss": round(-float(rows["gain"].iloc[1:].mean()), 10) + 0.0,
        "limit_level": int(borne["eval_level"]),
        "limit": borne["strength"],
        "levels": len(rows),
        "last": rows["strength"].iloc[-1],
        "last_accuracy": round(float(rows["accuracy"].iloc[-1]), 10),
    }
