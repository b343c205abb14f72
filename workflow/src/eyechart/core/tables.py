"""Tables by name, which is what evaluation returns."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from eyechart.errors import some_of

Tables = dict[str, pd.DataFrame]
Row = dict[str, Any]


def keyed(tables: Mapping[str, pd.DataFrame | Iterable[Row]], **keys: str) -> Tables:
    """The tables with `keys` as their first columns. The mode stays in front."""
    frames = {name: pd.DataFrame(rows).assign(**keys) for name, rows in tables.items()}
    return {
        name: frame[list(dict.fromkeys([*frame.columns.intersection(["mode"]), *keys, *frame.columns]))]
        for name, frame in frames.items()
    }


def stacked(parts: Iterable[Tables]) -> Tables:
    """Concatenate the tables that share a name."""
    by_name = defaultdict(list)
    for name, table in (item for part in parts for item in part.items()):
        by_name[name].append(table)
    return {
        name: pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)
        for name, tables in by_name.items()
    }


def groups(table: pd.DataFrame, column: str) -> list[tuple[Any, pd.DataFrame]]:
    """The groups of a column, in the order in which they first appear."""
    return list(table.groupby(column, sort=False))


def records(table: pd.DataFrame | None) -> list[Row]:
    """The rows of a table as plain JSON values. A table that a run lacks has none."""
    return [] if table is None else json.loads(table.to_json(orient="records"))


def weakest(values: Mapping[str, float]) -> str:
    """The name of the lowest value, or the first few that share it. Where all do, there is none."""
    least = min(values.values())
    lowest = [name for name, value in values.items() if value == least]
    return some_of(lowest, 3) if len(lowest) < len(values) else ""
