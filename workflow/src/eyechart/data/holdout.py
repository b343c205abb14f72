"""Setting images aside for the repair of a network, so that it is scored on others."""

from pathlib import Path

import numpy as np
import pandas as pd

from eyechart.core.folds import subsample
from eyechart.errors import InputError
from eyechart.settings.sections import LEAST_REPAIR_IMAGES, Settings

LEAST_USED, LEAST_SCORED = LEAST_REPAIR_IMAGES, 8  # Both count sources.
MOST_SHARE = 0.75


def sides_for_repair(table: pd.DataFrame, settings: Settings, origin: Path) -> pd.Series:
    """The user's own split, or else a split by source whose training side has its share of every class."""
    if {"train", "test"} <= set(table["split"]):
        tested = table.loc[table["split"] == "test", "source"]
        if (count := table.loc[~table["source"].isin(tested), "source"].nunique()) < LEAST_USED:
            raise InputError(
                f"{origin}: a repair needs {LEAST_USED} distinct training images, and there are {count}. "
                "Pictures of one part count once."
            )
        return table["split"]
    sources = table.drop_duplicates("source")
    if len(sources) < LEAST_USED + LEAST_SCORED:
        raise InputError(
            f"{origin}: a repair needs at least {LEAST_USED + LEAST_SCORED} distinct images, "
            f"and does best with {int(np.ceil(settings.repair_images / MOST_SHARE))} or more. "
            f"There are {len(sources)}. They must show distinct parts: look-alikes and groups count once."
        )
    count = min(settings.repair_images, int(MOST_SHARE * len(sources)))
    labels = sources["label"].to_numpy(str)
    floor = np.unique(labels, return_counts=True)[1].min() // 2  # The rarest class gives half of its sources.
    used = sources["source"].iloc[subsample(labels, count, floor, settings.seed)]
    return table["source"].isin(used).map({True: "train", False: "test"})
