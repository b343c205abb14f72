"""This prepares what the page shows of the tables: grids of classes, the confusion, and galleries."""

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

MOST_CLASSES = 12  # A grid shows at most this many classes, and picks the weakest.
Examples = Mapping[str, np.ndarray]


def class_grids(subject: Findings) -> dict[str, dict[str, list[Row]]]:
    """Return a row for each level, by mode and class."""
    table, grids = subject.tables["model_class_levels"], {}
    for mode, rows in groups(table[table["mode"] != CLEAN], "mode"):
        weakest = rows.groupby("label")["accuracy"].mean().nsmallest(MOST_CLASSES).index
        grids[mode] = {label: rows[rows["label"] == label].to_dict("records") for label in weakest}
    return grids


def confusion(subject: Findings) -> dict[str, Any]:
    """Return the commonest mistakes, and also the whole matrix if it is small enough to read."""
    table = subject.tables["model_confusion"]
    mistakes = table.query("label != predicted and images > 0")
    commonest = mistakes.nlargest(MOST_CLASSES, "images").to_dict("records")
    exhibit = {"mistakes": commonest, "kinds": len(mistakes)}
    if max(table["label"].nunique(), table["predicted"].nunique()) > MOST_CLASSES:
        return exhibit
    counts = confusion_matrix(table)
    rows = list(zip(counts.index, counts.to_numpy().tolist(), strict=True))
    return exhibit | {"columns": list(counts.columns), "rows": rows}


def gallery(tables: Tables, name: str, examples: Examples) -> dict[str, Any]:
    """Return the rows of a table that have example pictures, and how many images they and all rows have."""
    keys = {int(key.split("/")[1]): key for key in examples if key.startswith(f"{name}/")}
    shown = [
        tables[name].loc[row].to_dict() | {"pictures": list(map(picture, examples[key]))}
        for row, key in keys.items()
    ]
    table, models = tables.get(name, pd.DataFrame()), {row.get("model") for row in shown}
    paths = table.loc[table["model"].isin(models), "path"] if "model" in table else table.get("path", [])
    images, total = len({row["path"] for row in shown}), len(set(paths))
    return {"shown": shown, "images": images, "total": total, "file": f"tables/{name}.csv"}


def twins(group: int, examples: Examples) -> list[list[str]]:
    """Return the worst pictures of a group in the field, each with the lab's picture that matches it."""
    return [list(map(picture, examples[key])) for key in examples if key.startswith(f"twins/{group}/")]


def picture(image: np.ndarray) -> str:
    """Encode an image as a data URL. The JPEG quality is too high to be mistaken for a degradation."""
    Image.fromarray(image).save(stream := io.BytesIO(), "JPEG", quality=93, subsampling=0)
    return address(stream.getvalue(), "jpeg")


def address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
