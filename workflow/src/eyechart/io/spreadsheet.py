"""Write CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]")


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_line(values: Iterable[Any]) -> str:
    """Format a single row, for output that is written one row at a time."""
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else as_text(value)


def to_csv(table: "pd.DataFrame") -> str:
    text = table.select_dtypes(exclude=["number", "bool"]).columns
    guarded = table.assign(**{column: table[column].map(as_text) for column in text})
    return guarded.to_csv(index=False, float_format="%.10g", lineterminator="\n")
