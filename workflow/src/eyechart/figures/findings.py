"""What figures are drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eyechart.tables import Tables


@dataclass(frozen=True)
class Findings:
    tables: Tables
    examples: Mapping[str, np.ndarray]
    settings: Any

    def __getitem__(self, name: str) -> pd.DataFrame:
        """A table, with a column `pipeline` where it names a feature and a classifier."""
        table = self.tables[name]
        if "classifier" not in table:
            return table
        names = table["feature"] + ", " + table["classifier"]
        return table.assign(pipeline=names.replace("model, model", "your model"))

    def degraded(self, name: str) -> pd.DataFrame:
        """A table without the mode `clean`."""
        return self[name].query("mode != 'clean'")


def by(table: pd.DataFrame, column: str) -> list[tuple[Any, pd.DataFrame]]:
    """The groups of a column, in the order in which they first appear."""
    return list(table.groupby(column, sort=False))
