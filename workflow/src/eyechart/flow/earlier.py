"""An earlier run's outputs move to `earlier/`, so that none passes for this run's and no model is lost."""

import filecmp
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from eyechart.analysis.contents import TABLES
from eyechart.io.store import write_json, write_text
from eyechart.report.brief import Brief, unfinished
from eyechart.report.ci import as_junit, as_markdown
from eyechart.report.contents import EXPORTED, FIGURES, FORMATS, MODELS, REPORTS
from eyechart.settings.sections import Config
from eyechart.subjects.card import SHIPPED

EARLIER = "earlier"


def withdraw_outcome(folder: Path) -> None:
    """Put the reports away. CI then finds a failure in their place, until a run reaches its own report."""
    if (folder / "summary.json").exists() or (folder / "report.html").exists():
        for name in REPORTS:
            _put_away(folder, name)
        _write_for_ci(folder, unfinished(folder.resolve().name))


def withdraw_named(config: Mapping[str, Any]) -> None:
    """Withdraw the outcomes of the data sets that a config names, though it has an error."""
    with suppress(TypeError, KeyError):  # The error may lie in these very settings.
        for dataset in config["datasets"]:
            pattern = str(config.get("results", Config.model_fields["results"].default))
            withdraw_outcome(Path(pattern.replace("{dataset}", str(dataset["name"]))))


def write_stopped(folder: Path, brief: Brief) -> None:
    """Write all four reports for a run that a model's failure has stopped."""
    from eyechart.report.page import render_stopped  # Only this needs the templates.

    _write_for_ci(folder, brief)
    write_text(folder / "report.html", render_stopped(brief))
    write_json(folder / "summary.json", brief)


def _write_for_ci(folder: Path, brief: Brief) -> None:
    write_text(folder / "summary.md", as_markdown(brief))
    write_text(folder / "junit.xml", as_junit(brief))


def make_way(folder: Path, current: Collection[Path]) -> None:
    """Put away the outcome and all other outputs that are not `current`, before a run's first job."""
    withdraw_outcome(folder)
    tables = [f"tables/{name}.csv" for name in TABLES]
    figures = [f"figures/{name}.{suffix}" for name in FIGURES for suffix in FORMATS]
    for name in (*MODELS, EXPORTED, *tables, *figures):
        if folder / (SHIPPED if name == EXPORTED else name) not in current:
            _put_away(folder, name)


def _put_away(folder: Path, name: str) -> None:
    """Move a file to `earlier/`. It replaces the one there, but a different model is kept under a number."""
    file, target = folder / name, folder / EARLIER / name
    if not file.is_file():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if name in (*MODELS, EXPORTED) and target.exists() and not filecmp.cmp(file, target, shallow=False):
        numbered = (target.with_stem(f"{target.stem}.{number}") for number in count(1))
        target.replace(next(each for each in numbered if not each.exists()))
    file.replace(target)
