"""What the page shows from the tables: grids of classes, the confusion, and galleries."""

import base64
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from eyechart.analysis.findings import Findings
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row, Tables, groups
from eyechart.evaluate.breaks import confusion_matrix

MOST_CLASSES = 12  # In a grid. Of more, the weakest are shown.
Examples = Mapping[str, np.ndarray]


def class_grids(subject: Findings) -> dict[str, dict[str, list[Row]]]:
    """By mode and class, a row for each level."""
    table, found = subject.tables["model_class_levels"], {}
    for mode, rows in groups(table[table["mode"] != CLEAN], "mode"):
        weakest = rows.groupby("label")["accuracy"].mean().nsmallest(MOST_CLASSES).index
        found[mode] = {label: rows[rows["label"] == label].to_dict("records") for label in weakest}
    return found


def confusion(subject: Findings) -> dict[str, Any]:
    """The whole matrix or, where that would be too large to read, the commonest mistakes."""
    table = subject.tables["model_confusion"]
    mistakes = table.query("label != predicted and images > 0")
    found = {"mistakes": mistakes.nlargest(MOST_CLASSES, "images").to_dict("records"), "kinds": len(mistakes)}
    if max(table["label"].nunique(), table["predicted"].nunique()) > MOST_CLASSES:
        return found
    counts = confusion_matrix(table)
    return found | {
        "columns": list(counts.columns),
        "rows": list(zip(counts.index, counts.to_numpy().tolist(), strict=True)),
    }


def gallery(tables: Tables, name: str, examples: Examples) -> dict[str, Any]:
    """The rows of a table that have pictures, named by the row's number, and the count of all."""
    keys = {int(key.split("/")[1]): key for key in examples if key.startswith(f"{name}/")}
    shown = [
        tables[name].loc[row].to_dict() | {"pictures": list(map(picture, examples[key]))}
        for row, key in keys.items()
    ]
    table = tables.get(name, pd.DataFrame())
    total = (
        int(table["model"].isin({row["model"] for row in shown}).sum()) if "model" in table else len(table)
    )
    return {"shown": shown, "total": total, "file": f"tables/{name}.csv"}


def picture(image: np.ndarray) -> str:
    """As an address. The quality is too high to pass for a degradation."""
    Image.fromarray(image).save(stream := io.BytesIO(), "JPEG", quality=93, subsampling=0)
    return address(stream.getvalue(), "jpeg")


def address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
