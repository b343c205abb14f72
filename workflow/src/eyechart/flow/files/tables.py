"""Tables pass between rules as a folder with one Parquet file per name."""

from pathlib import Path

import pandas as pd

from eyechart.core.tables import Tables, keyed, stacked
from eyechart.io.store import PathLike, atomic


def write_tables(folder: PathLike, tables: Tables, **keys: str) -> None:
    Path(folder).mkdir(exist_ok=True)
    for name, table in keyed(tables, **keys).items():
        with atomic(Path(folder, f"{name}.parquet")) as partial:
            table.to_parquet(partial, index=False)


def read_tables(*folders: PathLike) -> Tables:
    """Read the tables, and stack those of one name in the order of the folders."""
    return stacked(
        {file.stem: pd.read_parquet(file) for file in sorted(Path(folder).glob("*.parquet"))}
        for folder in folders
    )
