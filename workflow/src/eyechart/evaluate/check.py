"""What `--check` demands of the user's models, or else of the recommended one."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.settings import Settings
from eyechart.core.tables import Tables, groups, weakest
from eyechart.evaluate.support import RANKED

KEPT_LEAD = 0.5  # Of the clean lead over chance, at the mildest level of a mode.
CLASS_SHARE = 0.25  # Of the accuracy that is demanded. A class that is clearly under it is lost.
ROUNDING = 1e-9
PARTS = {"separation": "small parts", "occlusion": "large parts"}


class Demand(NamedTuple):
    demand: str
    required: str
    measured: str
    value: float | None  # What was measured, as a number.
    passed: bool | None  # None where it could not be evaluated, which is an error.

    def __str__(self) -> str:
        must = f"must be {self.required}".replace("be not", "not be")
        return f"{self.demand}: {self.measured}; it {must}"


def demands(tables: Tables, settings: Settings) -> Iterator[Demand]:
    """From the tables of one subject."""
    check = settings.check
    if (levels := tables.get("model_levels")) is not None:
        levels = levels[levels["training"] == levels["training"].iloc[-1]]  # The one that ships.
        yield from _accuracies(levels, check.accuracy)
        if check.accuracy is not None:
            yield _no_lost_class(tables["model_class_levels"], CLASS_SHARE * check.accuracy)
        yield from _floors(levels, settings)
        yield from _verdicts(tables["model_verification"], settings)
    if check.violation_rate is not None:
        for row in tables.get("invariance", pd.DataFrame()).itertuples():
            required = f"at most {check.violation_rate:.1%}"
            passed = row.rate <= check.violation_rate + ROUNDING
            yield Demand(
                f"answers that {row.relation} changes", required, f"{row.rate:.1%}", row.rate, bool(passed)
            )
    for row in tables.get("model_differences", pd.DataFrame()).itertuples():
        measured = f"{round(100 * row.gain, 1) + 0.0:+.1f} points"
        name = f"{row.mode} against the baseline" + ", from level 1" * (row.mode != CLEAN)
        yield Demand(name, "not clearly worse", measured, row.gain, not row.worse)


def _accuracies(levels: pd.DataFrame, least: float | None) -> Iterator[Demand]:
    clean, chance = levels.loc[levels["mode"] == CLEAN, ["balanced_accuracy", "chance"]].iloc[0]
    if least is not None:
        yield _at_least("balanced accuracy on clean images", clean, least)
    chance *= clean > chance  # A model that knows more classes than the data has can lie below it.
    for mode, rows in groups(levels[levels["eval_level"] == 2], "mode"):
        name = f"balanced accuracy at the mildest {mode} ({rows['strength'].item()})"
        yield _at_least(name, rows["balanced_accuracy"].item(), chance + KEPT_LEAD * (clean - chance))


def _no_lost_class(classes: pd.DataFrame, least: float) -> Demand:
    """Among many classes, two can be swapped while the mean stays above its floor."""
    clean = classes[classes["mode"] == CLEAN]
    row, name = clean.nsmallest(1, "accuracy_high").iloc[0], ""
    if clean["accuracy"].nunique() > 1:
        name = f" ({weakest(dict(zip(clean['label'], clean['accuracy_high'], strict=True)))})"
    return Demand(
        f"clean accuracy of the weakest class{name}",
        f"not clearly under {least:.1%}",
        f"{row['accuracy']:.1%}",
        float(row["accuracy"]),
        bool(row["accuracy_high"] >= least),
    )


def _floors(levels: pd.DataFrame, settings: Settings) -> Iterator[Demand]:
    reached = levels.set_index(["mode", "eval_level"])["accuracy"]
    for floor in settings.check.floors:
        name = f"accuracy at {floor.mode} level {floor.level}"
        yield _at_least(name, reached.get((floor.mode, floor.level)), floor.accuracy)


def _verdicts(verdicts: pd.DataFrame, settings: Settings) -> Iterator[Demand]:
    """Too little evidence fails nothing."""
    for row in verdicts[(verdicts["mode"] == CLEAN) & verdicts["relation"].isin(RANKED)].itertuples():
        effect = None if pd.isna(row.effect) else row.effect
        if settings.verify.blocks_show_class:
            yield Demand(
                f"the verdict on {row.relation} ({PARTS[row.relation]} show the class)",
                "not violated",
                row.verdict,
                effect,
                row.verdict != "violated",
            )
        if settings.check.auc is not None:
            yield _at_least(f"the effect of {row.relation}", effect, settings.check.auc, ".3f")


def _at_least(name: str, value: float | None, least: float, form: str = ".1%") -> Demand:
    if value is None:
        return Demand(name, f"at least {least:{form}}", "not measured", None, None)
    return Demand(
        name, f"at least {least:{form}}", f"{value:{form}}", float(value), bool(value >= least - ROUNDING)
    )
