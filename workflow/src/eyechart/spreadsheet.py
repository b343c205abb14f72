"""CSV for people, who open it in a spreadsheet."""

import re
from typing import Any

import pandas as pd

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]")


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_csv(table: pd.DataFrame, header: bool = True) -> str:
    text = table.select_dtypes(exclude=["number", "bool"]).columns
    guarded = table.assign(**{column: table[column].map(as_text) for column in text})
    return guarded.to_csv(index=False, header=header, float_format="%.10g", lineterminator="\n")
