"""The findings about one subject, as it would be used."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row, Tables, groups, records
from eyechart.degrade.modes import degradation_of
from eyechart.evaluate.breaks import Break, find_break
from eyechart.evaluate.check import Demand, demands
from eyechart.evaluate.harm import Harm, harms
from eyechart.evaluate.losses import FALL
from eyechart.evaluate.support import RANKED
from eyechart.settings.sections import Settings
from eyechart.subjects.card import Card

BALANCED = "balanced_accuracy"
# Confidence is too high if it lies this far above the accuracy, and further than on clean images.
OVERCONFIDENT = 0.2
UNAVOIDABLE, WEAK = ("translation", "brightness"), 0.1  # Altering over this share of answers is a weakness.
LEAST_MISTAKES = 3  # A class with fewer mistakes is not called weak.


@dataclass(frozen=True)
class Findings:
    card: Card
    tables: Tables  # Only its own rows, and only those of the training that it is used with.
    settings: Settings

    @classmethod
    def of(cls, card: Card, tables: Tables, settings: Settings) -> "Findings":
        selected = {}
        for name, table in tables.items():
            if "model" in table:
                rows = table[table["model"] == card.name]
                selected[name] = rows[rows["training"] == card.training] if "training" in rows else rows
        return cls(card, {name: rows for name, rows in selected.items() if len(rows)}, settings)

    @property
    def name(self) -> str:
        return self.card.title

    def rows(self, table: str, mode: str | None = None) -> list[Row]:
        return [row for row in records(self.tables.get(table)) if mode in (None, row.get("mode"))]

    @cached_property
    def clean(self) -> Row | None:
        """The subject's scores on clean images, if they have labels."""
        return next(iter(self.rows("model_scores", CLEAN)), None)

    @cached_property
    def classes(self) -> list[Row]:
        """The scores of each class on clean images, with the class that it is most often taken for."""
        if not self.clean:
            return []
        mistakes = self.tables["model_confusion"].query("label != predicted and images > 0")
        mistakes = mistakes.sort_values("images", kind="stable")
        rivals = {row.label: row.predicted for row in mistakes.itertuples()}
        table = self.tables["model_class_levels"].query("mode == 'clean'")
        rows = records(table.filter(regex="^(model|label|images|right|sources|accuracy.*)$"))
        return [row | {"taken_for": rivals.get(row["label"])} for row in rows]

    @property
    def inspection(self) -> Row | None:
        """Its missed defects and false alarms on clean images, if a class is the good one."""
        return next((row for row in self.rows("model_levels", CLEAN) if "missed" in row), None)

    @cached_property
    def harm(self) -> list[Harm]:
        if not self.clean:
            return []
        ranked = harms(self.tables["model_levels"], self.tables["model_class_levels"])
        return [harm for harm in ranked if harm.mode in self.settings.graded_modes]

    @property
    def conditions(self) -> list[Row]:
        """Its scores under each of the user's conditions."""
        return [row for name in self.settings.conditions for row in self.rows("model_levels", name)[1:]]

    @cached_property
    def field(self) -> dict[str, Row]:
        """The quantities that were found for the field, by name."""
        return {row["quantity"]: row for row in self.rows("field") if row["value"] is not None}

    @property
    def combined_limit(self) -> tuple[dict[str, float], float] | None:
        """A condition of several steps that was tried and holds, with the balanced accuracy under it."""
        rows = [row for row in self.rows("limits") if row["together"] is not None]
        chain = {row["mode"]: row["together"] for row in rows}
        return (chain, rows[0][f"together_{BALANCED}"]) if rows else None

    @cached_property
    def breaks(self) -> dict[str, Break]:
        """The level at which the mean of the classes falls off, by mode."""
        return {
            mode: find_break(rows, BALANCED, degradation_of(mode, self.settings))
            for mode, rows in self._degraded("model_levels")
        }

    @cached_property
    def class_breaks(self) -> list[Break]:
        return [
            find_break(of_class, "accuracy", degradation_of(mode, self.settings))
            for mode, rows in self._degraded("model_class_levels")
            for _, of_class in groups(rows, "label")
        ]

    def first_class(self, mode: str) -> Break | None:
        """The class that falls off before the mean does, or that alone takes the mean with it."""
        mean = self.breaks[mode].falls_off_at or math.inf
        fallen = [each for each in self.class_breaks if each.mode == mode and each.falls_off_at]
        fallen = [each for each in fallen if each.level <= mean]
        first = min(fallen, key=lambda each: (each.level, each.accuracy), default=None)
        return first if first and (first.level < mean or len(fallen) == 1) else None

    @property
    def weak_class(self) -> Row | None:
        """The one class that lies well below the mean on clean images, if there is one."""
        mistaken = [row for row in self.classes if row["images"] - row["right"] >= LEAST_MISTAKES]
        if not (self.clean and mistaken):
            return None
        weakest, *others = sorted(mistaken, key=lambda row: row["accuracy"])
        bar = min([self.clean[BALANCED] - FALL, *(row["accuracy"] for row in others)])
        return weakest if weakest["accuracy"] < bar else None

    @property
    def overconfidence(self) -> Row | None:
        """The level at which its confidence most clearly fails to follow a fall in accuracy."""
        rows = [row for row in self.rows("model_levels") if row.get("confidence") is not None]

        def gap(row: Row) -> float:
            return row["confidence"] - row[f"{BALANCED}_high"]

        least = max([OVERCONFIDENT, *(gap(row) for row in rows if row["mode"] == CLEAN)])
        return max((row for row in rows if row["gain_high"] < 0 and gap(row) > least), key=gap, default=None)

    @property
    def verdicts(self) -> list[Row]:
        """The verdicts on whether parts of a clean image show its class."""
        return [row for row in self.rows("model_verification", CLEAN) if row["relation"] in RANKED]

    @property
    def least_invariant(self) -> Row | None:
        """The label-free relation that alters the most answers."""
        return max(self.rows("invariance"), key=lambda row: row["rate"], default=None)

    @property
    def weakness(self) -> Row | None:
        """A change that can happen to any camera, and that clearly alters many answers."""
        rows = [
            row
            for row in self.rows("invariance")
            if row["relation"] in UNAVOIDABLE and row["rate_low"] > WEAK
        ]
        return max(rows, key=lambda row: row["rate"], default=None)

    @cached_property
    def differences(self) -> dict[str, Row]:
        """The subject's gain over the baseline, by mode."""
        return {row["mode"]: row for row in self.rows("model_differences")}

    @cached_property
    def demands(self) -> list[Demand]:
        """The baseline is the reference, and is not itself checked."""
        return [] if self.card.baseline else list(demands(self.tables, self.settings))

    @property
    def meets_demands(self) -> bool:
        return all(each.passed for each in self.demands)

    @property
    def worse(self) -> list[str]:
        """The modes in which it fails a demand against the baseline."""
        failed = (demand.baseline_mode for demand in self.demands if not demand.passed)
        return list(dict.fromkeys(filter(None, failed)))

    def _degraded(self, table: str) -> list[tuple[str, pd.DataFrame]]:
        by_mode = groups(self.tables[table], "mode") if self.clean else []
        return [(mode, rows) for mode, rows in by_mode if mode != CLEAN]
