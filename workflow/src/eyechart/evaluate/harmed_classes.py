"""The classes that a repair makes worse. The bar is lower than the check's, since the original is at hand."""

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.significance import holm
from eyechart.core.tables import Row, records

CLEAN_LOSS, DEGRADED_LOSS = 0.03, 0.1
ALPHA = 0.05
LEAST_LOST = 2  # A class may lose fewer images than this, whatever their share.


def harmed_classes(changes: pd.DataFrame) -> list[Row]:
    """Return the worst level of each class that is harmed, from the worst on, with its accuracy `before`.

    A class is harmed if it loses on clean images or over all levels of a mode, or much at one level.
    """
    changes = changes[(changes["mode"] == CLEAN) | (changes["eval_level"] > 1)]
    loss = -changes.groupby(["label", "mode"])["gain"].transform("mean")
    tolerated = (changes["mode"] == CLEAN).map({True: CLEAN_LOSS, False: DEGRADED_LOSS})
    overall = (loss > tolerated) & ((loss * changes["images"]).round(6) >= LEAST_LOST)
    clear = (changes["gain"] < -DEGRADED_LOSS) & (holm(changes["p_worse"].to_numpy()) <= ALPHA)
    worst = (
        changes[overall | clear | changes["large_loss"]]
        .sort_values("gain", kind="stable")
        .drop_duplicates("label")
    )
    return records(worst.assign(before=worst["accuracy"] - worst["gain"]))
