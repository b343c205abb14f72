"""Tables between rules: a folder with a Parquet file per name."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from eyechart.store import PathLike

Tables = dict[str, pd.DataFrame]


def read_tables(*folders: PathLike) -> Tables:
    """The tables in the folders. Those of one name are stacked, in the order of the folders."""
    found = defaultdict(list)
    for file in (file for folder in folders for file in sorted(Path(folder).glob("*.parquet"))):
        found[file.stem].append(pd.read_parquet(file))
    return {name: pd.concat(parts, ignore_index=True) for name, parts in found.items()}


def of_pair(table: pd.DataFrame, pair: Sequence[str]) -> pd.DataFrame:
    """The rows of one feature and classifier."""
    return table[(table["feature"] == pair[0]) & (table["classifier"] == pair[1])]
