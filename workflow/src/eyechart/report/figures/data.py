"""The data that figures are drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Tables
from eyechart.settings.sections import Settings


@dataclass(frozen=True)
class FigureData:
    tables: Tables
    examples: Mapping[str, np.ndarray]
    settings: Settings
    reported: list[str]  # The subjects that the report is about. Figures with room for one show the first.

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name]

    def degraded(self, name: str) -> pd.DataFrame:
        """Return a table without the mode `clean`."""
        return self[name][self[name]["mode"] != CLEAN]

    def of_first(self, name: str) -> pd.DataFrame:
        return self[name][self[name]["model"] == self.reported[0]]
