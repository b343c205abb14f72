"""A summary as it concerns one subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from eyechart.core.predictions import AS_GIVEN, REPAIRED
from eyechart.report.contents import RECOMMENDED
from eyechart.report.words import Row

SHIPPED = "model.eyechart"


@dataclass(frozen=True)
class View:
    """`view["harm"]` are the subject's own rows, of the training that it is used with."""

    summary: Row
    card: Row

    def __getitem__(self, key: str) -> list[Row]:
        rows = self.summary["check"][key] if key == "demands" else self.summary[key]
        own = (row for row in rows if row["model"] == self.card["name"])
        return [row for row in own if row.get("training", AS_GIVEN) in (AS_GIVEN, REPAIRED)]

    @property
    def name(self) -> str:
        return self.card["name"] if self.summary["models"] else SHIPPED

    @property
    def worse(self) -> list[str]:
        """The modes in which it fails a demand against the baseline."""
        failed = (row["baseline_mode"] for row in self["demands"] if not row["passed"])
        return list(dict.fromkeys(filter(None, failed)))

    def row(self, key: str, mode: str) -> Row:
        return next(row for row in self[key] if row["mode"] == mode)

    def first_class(self, mode: str) -> Row | None:
        """The class that falls off before the mean does, or that alone takes the mean with it."""
        whole = self.row("breaks", mode)["falls_off_at"] or float("inf")
        fallen = [row for row in self["class_breaks"] if row["mode"] == mode and row["falls_off_at"]]
        fallen = [row for row in fallen if row["level"] <= whole]
        first = min(fallen, key=lambda row: (row["level"], row["accuracy"]), default=None)
        return first if first and (first["level"] < whole or len(fallen) == 1) else None


def views(summary: Row) -> list[View]:
    """Of every judged subject. A baseline comes last."""
    cards: Sequence[Any] = summary["models"] or [{"name": RECOMMENDED, "baseline": False, "advice": []}]
    return [View(summary, card) for card in cards]


def tested(summary: Row) -> list[View]:
    """Without the baseline, which is the yardstick."""
    return [view for view in views(summary) if not view.card["baseline"]]
