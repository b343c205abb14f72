"""What `eyechart.test` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eyechart.charts.findings import Findings
from eyechart.core.tables import Tables
from eyechart.errors import InputError
from eyechart.report.contents import FIGURES, figures_for
from eyechart.report.terminal import as_text
from eyechart.report.words import outcome
from eyechart.store import PathLike, write_text


@dataclass(frozen=True, repr=False)
class Result:
    summary: dict[str, Any]  # As in summary.json.
    _findings: Findings
    _traits: list[str]

    @property
    def passed(self) -> bool:
        """Whether the model meets every demand of the check. One that cannot be evaluated raises."""
        if errors := self.summary["check"]["errors"]:
            raise InputError(f"the check cannot be evaluated: {'; '.join(errors)}")
        return self.summary["check"]["passed"]

    @property
    def tables(self) -> Tables:
        """By the names of the files in tables/."""
        return self._findings.tables

    def report(self, path: PathLike) -> Path:
        """Write the report, as one HTML file."""
        from eyechart.report.page import render, render_stopped  # Slow to import, and seldom needed.

        shown = [name for name in figures_for(self._traits) if FIGURES[name].part]
        if "stopped" in self.summary:
            page = render_stopped(self.summary)
        else:
            page = render(self.summary, self.tables, self._figures(shown), self._findings.examples)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_text(path, page)
        return Path(path)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """Short, with the cause first, since pytest shows only this much of a failed assertion."""
        check = self.summary["check"]
        causes = "; ".join(check["errors"] + check["failures"])
        return f"{outcome(check)}: {causes}" if causes else f"{outcome(check)}."

    def __str__(self) -> str:
        return as_text(self.summary)

    def _repr_html_(self) -> str:
        from eyechart.report.page import render_brief

        shown = [name for name in figures_for(self._traits) if name == "accuracy_by_level"]
        return render_brief(self.summary, self._figures(shown))

    def _figures(self, names: list[str]) -> dict[str, bytes]:
        from eyechart.report.figures.draw import draw

        return {name: draw(self._findings, name)["png"] for name in names}
