"""report.html: one page that needs no other file. Its parts are the templates page.*.html."""

import io
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import yaml
from PIL import Image
from rich.filesize import decimal

from eyechart.core.home import CAPTIONS
from eyechart.core.tables import Tables
from eyechart.degrade.framing import Frame
from eyechart.report import answers, exhibits, words
from eyechart.report.chart import charts
from eyechart.report.contents import FIGURES
from eyechart.report.views import tested, views


def render(
    summary: words.Row, tables: Tables, figures: Mapping[str, bytes], examples: exhibits.Examples
) -> str:
    """`figures` are PNG files by name."""
    return _template("page.html").render(
        **summary,
        subjects=views(summary),
        tested=tested(summary),
        charts=charts(summary),
        figures=[_figure(name, png) for name, png in figures.items() if FIGURES[name].part],
        class_grids=partial(exhibits.class_grids, tables),
        confusion=partial(exhibits.confusion, tables),
        gallery_of=lambda name: exhibits.gallery(tables, name, examples),
        ladder_of=lambda mode: list(map(exhibits.picture, examples[f"ladder/{mode}"])),
        changes=tables["changes"].to_dict("records") if "changes" in tables else [],
        settings=yaml.safe_dump(summary["config"], default_flow_style=None, allow_unicode=True, width=90),
    )


def render_brief(summary: words.Row, figures: Mapping[str, bytes]) -> str:
    """The check and the answers, for a notebook."""
    return _template("page.brief.html").render(
        **summary, figures=[_figure(*item) for item in figures.items()]
    )


def render_stopped(summary: words.Row) -> str:
    """The page of a run that stopped short of its tables."""
    return _template("page.stopped.html").render(**summary, figures=[])


def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"words": words, "questions": answers}
    environment.filters |= {
        **{
            each.__name__: each
            for each in (words.share, words.points, words.effect, words.outcome, words.listed)
        },
        "percent": "{:.1%}".format,
        "count": "{:,.0f}".format,
        "bytes": decimal,
        "frame": lambda fields: Frame(**fields),
    }
    return environment.get_template(name)


def _figure(name: str, png: bytes) -> dict[str, Any]:
    return {
        **FIGURES[name]._asdict(),
        "name": name,
        "caption": (CAPTIONS / f"{name}.rst").read_text(encoding="utf-8"),
        "source": exhibits.address(png, "png"),
        "width": Image.open(io.BytesIO(png)).width,
    }
