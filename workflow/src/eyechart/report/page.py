"""report.html: one page that needs no other file."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import yaml
from PIL import Image

from eyechart.core.home import CAPTIONS
from eyechart.core.tables import Tables
from eyechart.degrade.framing import Frame
from eyechart.evaluate.breaks import confusion_matrix
from eyechart.report.answers import outcome, points, share
from eyechart.report.contents import FIGURES

MOST_CLASSES = 30  # Beyond this, the confusion is a figure and not a table.
GALLERIES = ("model_failures", "model_regressions", "invariance_images", "look_alikes")


def render(
    summary: Mapping[str, Any],
    tables: Tables,
    figures: Mapping[str, bytes],
    examples: Mapping[str, np.ndarray],
) -> str:
    """`figures` are PNG files by name."""
    return _template("page.html").render(
        **summary,
        figures={name: _figure(name, png) for name, png in figures.items()},
        confusion=_confusion(tables),
        galleries={name: _gallery(tables, name, examples) for name in GALLERIES},
        changes=tables["changes"].to_dict("records") if "changes" in tables else [],
        settings=yaml.safe_dump(summary["config"], default_flow_style=None, allow_unicode=True, width=90),
    )


def render_brief(summary: Mapping[str, Any], figures: Mapping[str, bytes]) -> str:
    """The check and the answers, for a notebook."""
    return _template("page.brief.html").render(
        **summary, figures=[_figure(*item) for item in figures.items()]
    )


def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {
        "share": share,
        "points": points,
        "outcome": outcome,
        "frame": lambda fields: Frame(**fields),
    }
    return environment.get_template(name)


def _address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _figure(name: str, png: bytes) -> dict[str, Any]:
    return {
        "title": FIGURES[name].title,
        "caption": (CAPTIONS / f"{name}.rst").read_text(encoding="utf-8"),
        "source": _address(png),
        "width": Image.open(io.BytesIO(png)).width,
    }


def _confusion(tables: Tables) -> dict[str, Any] | None:
    if "model_confusion" not in tables:
        return None
    table = tables["model_confusion"]
    table = table[table["model"] == table["model"].iloc[0]]
    if max(table["label"].nunique(), table["predicted"].nunique()) > MOST_CLASSES:
        return None
    counts = confusion_matrix(table)
    return {
        "columns": list(counts.columns),
        "rows": list(zip(counts.index, counts.to_numpy().tolist(), strict=True)),
    }


def _gallery(tables: Tables, name: str, examples: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """The rows of a table that have pictures, which are named by the row's number."""
    keys = {int(key.split("/")[1]): key for key in examples if key.startswith(f"{name}/")}
    return [
        tables[name].loc[row].to_dict() | {"pictures": list(map(_picture, examples[key]))}
        for row, key in keys.items()
    ]


def _picture(image: np.ndarray) -> str:
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "PNG", compress_level=1)
    return _address(stream.getvalue())
