"""report.html is one page that needs no other file. Its parts are the templates page.*.html."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import yaml
from PIL import Image
from rich import filesize

from eyechart.analysis.results import Results
from eyechart.core.home import CAPTIONS
from eyechart.errors import listed
from eyechart.report import answers, camera, exhibits, field, words
from eyechart.report.brief import Brief
from eyechart.report.chart import charts
from eyechart.report.commands import apart
from eyechart.report.contents import FIGURES
from eyechart.report.summary import config_of, versions


def render(results: Results, brief: Brief, figures: Mapping[str, bytes], examples: exhibits.Examples) -> str:
    """`figures` are PNG files by name."""
    shown = ("subjects", "tested", "baseline", "first", "repair", "recommendation", "rows")
    return _template("page.html").render(
        **vars(brief),
        **{name: getattr(results, name) for name in shown},
        results=results,
        data=results.facts,
        config=results.settings,
        versions=versions(),
        charts=charts(results),
        figures=[_figure(name, png) for name, png in figures.items() if FIGURES[name].part],
        class_grids=exhibits.class_grids,
        confusion=exhibits.confusion,
        gallery_of=lambda name: exhibits.gallery(results.tables, name, examples),
        ladder_of=lambda mode: list(map(exhibits.picture, examples[f"ladder/{mode}"])),
        twins_of=lambda group: exhibits.twins(group, examples),
        settings=yaml.safe_dump(config_of(results), default_flow_style=None, allow_unicode=True, width=90),
    )


def render_brief(brief: Brief, figures: Mapping[str, bytes]) -> str:
    """Render the check and the answers for a notebook."""
    shown = [_figure(name, png) for name, png in figures.items()]
    return _template("page.brief.html").render(**vars(brief), figures=shown)


def render_stopped(brief: Brief) -> str:
    """Render the page of a run that stopped short of its tables."""
    return _template("page.stopped.html").render(**vars(brief), figures=[])


def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {
        "words": words,
        "questions": answers,
        "camera": camera,
        "field": field,
        "apart": apart,
    }
    environment.filters |= {
        **{each.__name__: each for each in (words.share, words.points, words.decimal, listed)},
        "percent": "{:.1%}".format,
        "count": "{:,.0f}".format,
        "bytes": filesize.decimal,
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
