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

from eyechart.flow.outputs import FIGURES
from eyechart.report.answers import points, share
from eyechart.tables import Tables, of_pair

MOST_CLASSES = 30  # Beyond this, the confusion matrix is a figure and not a table.


def render(
    summary: Mapping[str, Any],
    tables: Tables,
    figures: Mapping[Path, Path],
    examples: Mapping[str, np.ndarray],
) -> str:
    """`figures` maps each PNG to the file of its caption."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"share": share, "points": points}
    judged = [summary["judged"]] * 2
    offenders = of_pair(tables["invariance_images"], judged) if "invariance_images" in tables else None
    return environment.get_template("page.html").render(
        **summary,
        figures={file.stem: _figure(file, caption) for file, caption in figures.items()},
        confusion=_confusion(tables),
        failures=_gallery(tables.get("model_failures"), "failure", examples),
        offenders=_gallery(offenders, "offender", examples),
        changes=tables["changes"].to_dict("records") if "changes" in tables else [],
        settings=yaml.safe_dump(summary["config"], default_flow_style=None, allow_unicode=True, width=90),
    )


def _address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def _figure(file: Path, caption: Path) -> dict[str, Any]:
    with Image.open(file) as image:
        width = image.width
    text = caption.read_text(encoding="utf-8")
    return {
        "title": FIGURES[file.stem].title,
        "caption": text,
        "source": _address(file.read_bytes()),
        "width": width,
    }


def _confusion(tables: Tables) -> dict[str, Any] | None:
    if "model_confusion" not in tables:
        return None
    counts = tables["model_confusion"].pivot(index="label", columns="predicted", values="images")
    return (
        dict(zip(counts.index, counts.to_numpy().tolist(), strict=True))
        if len(counts) <= MOST_CLASSES
        else None
    )


def _gallery(table: Any, kind: str, examples: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """The rows of a table that have pictures, which are named by the row's number."""
    numbers = [int(key.split("/")[1]) for key in examples if key.startswith(f"{kind}/")]
    return [
        table.loc[number].to_dict()
        | {"pictures": [_picture(image) for image in examples[f"{kind}/{number}"]]}
        for number in numbers
    ]


def _picture(image: np.ndarray) -> str:
    stream = io.BytesIO()
    Image.fromarray(image).save(stream, "PNG")
    return _address(stream.getvalue())
