"""What `eyechart.test` returns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from eyechart.analysis.results import Results
from eyechart.core.tables import Tables
from eyechart.errors import InputError
from eyechart.io.store import PathLike, write_text
from eyechart.report.brief import Brief
from eyechart.report.contents import FIGURES, figures_for
from eyechart.report.figures.data import FigureData
from eyechart.report.summary import as_json


class Details(NamedTuple):
    results: Results
    figure_data: FigureData
    traits: list[str]

    def figures(self, wanted: Collection[str]) -> dict[str, bytes]:
        from eyechart.report.figures.draw import draw  # Slow to import, and a test seldom needs it.

        return {
            name: draw(self.figure_data, name)["png"] for name in figures_for(self.traits) if name in wanted
        }


@dataclass(frozen=True, repr=False)
class Result:
    _brief: Brief
    _details: Details | None = None  # A model that has failed the probe has none.

    @property
    def passed(self) -> bool:
        """Whether the model meets every demand of the check. One that cannot be evaluated raises."""
        if errors := self._brief.check.errors:
            raise InputError(f"the check cannot be evaluated: {'; '.join(errors)}")
        return self._brief.check.passed

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json."""
        return (
            as_json(self._details.results, self._brief) if self._details else to_jsonable_python(self._brief)
        )

    @property
    def tables(self) -> Tables:
        """The tables, by the names of the files in tables/."""
        return self._details.results.tables if self._details else {}

    def report(self, path: PathLike) -> Path:
        """Write the report, as one HTML file."""
        from eyechart.report.page import render, render_stopped  # Slow to import.

        if details := self._details:
            figures = details.figures([name for name, figure in FIGURES.items() if figure.part])
            page = render(details.results, self._brief, figures, details.figure_data.examples)
        else:
            page = render_stopped(self._brief)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_text(path, page)
        return Path(path)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """Short, with the cause first, since pytest shows only this much of a failed assertion."""
        check = self._brief.check
        causes = "; ".join(check.errors + check.failures)
        return f"{check}: {causes}" if causes else f"{check}."

    def __str__(self) -> str:
        return str(self._brief)

    def _repr_html_(self) -> str:
        from eyechart.report.page import render_brief

        return render_brief(
            self._brief, self._details.figures(["accuracy_by_level"]) if self._details else {}
        )
