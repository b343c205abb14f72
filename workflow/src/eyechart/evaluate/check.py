"""The demands that `--check` makes of the user's models, or else of the recommended one.

Every class counts the same. The demands cover clean images, the conditions, and each mode up to
`check.level`, in the mean and for each class.

Limits on the mean are strict. For one class, or against a baseline, a loss must be large, or McNemar's test
by source must show it. That test sums each source's changes, weighted by class, and sets their total against
the root of their squares. Holm's correction holds the modes over all their levels to half of `verify.alpha`,
the single levels to a tenth, and the classes at each level to a tenth too. On clean images, a class under its
floor fails if its misses are large, or if it misses five images and its interval ends below `check.accuracy`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN, FIELD
from eyechart.core.significance import holm
from eyechart.core.tables import Tables, groups
from eyechart.degrade.table import UNSEEN
from eyechart.errors import some_of
from eyechart.evaluate.field import ACCURACY, AGREEMENT, TRUE_ACCURACY, TRUE_GAIN, UNEXPLAINED
from eyechart.evaluate.losses import LARGE, LEAST_LOST, is_large_for_class
from eyechart.evaluate.support import RANKED
from eyechart.field.reading import MOST_UNEXPLAINED
from eyechart.settings.sections import Settings

CLASS_SHARE = 0.75  # Each class needs this share of the accuracy that is demanded of their mean.
CLASS_LOSS = 2  # At a covered level, a class may lose this many times what their mean may.
CLASS_BEHIND = 0.1  # A class may lie this far behind the baseline's, since training trades between classes.
RISK = 0.1  # Each family of tests gets this share of alpha, so that together they seldom fail by chance.
ROUNDING = 1e-9
EXCUSED = ", which chance can explain"
PARTS = {"separation": "small parts", "occlusion": "large parts"}


@dataclass(frozen=True)
class Demand:
    demand: str  # The name is the same whatever the outcome, so that CI can follow it from run to run.
    required: str
    measured: str
    value: float | None  # The measurement as a number.
    passed: bool | None  # It is None if the demand could not be evaluated, which is an error.
    baseline_mode: str | None = None  # The mode of a demand against the baseline.

    def __str__(self) -> str:
        must = f"must be {self.required}".replace("be not", "not be")
        return f"{self.demand}: {self.measured}; it {must}"


def demands(tables: Tables, settings: Settings) -> Iterator[Demand]:
    """Yield every demand, given the tables of one subject as it would be used."""
    check = settings.check
    if (levels := tables.get("model_levels")) is not None:
        if "missed" in levels:
            yield from _inspection(_covered(levels, settings), settings)
        if check.accuracy is not None:
            yield from _clean_accuracy(levels, tables["model_class_levels"], check.accuracy)
        if check.loss is not None:
            yield from _robustness(levels, tables["model_class_levels"], check.loss, settings)
        yield from _floors(levels, settings)
    if "model_verification" in tables:
        yield from _verdicts(tables["model_verification"], settings)
    if check.violation_rate is not None and "invariance" in tables:
        yield from _invariance(tables["invariance"], check.violation_rate)
    if "field" in tables:
        yield from _field(tables, settings)
    if "model_differences" in tables:
        yield from _no_worse_than_baseline(tables, settings)


def _inspection(levels: pd.DataFrame, settings: Settings) -> Iterator[Demand]:
    """Each rate is demanded on clean images, and at its worst level among the others that are covered."""
    is_clean, check = levels["mode"] == CLEAN, settings.check
    places = {
        "on clean images": levels[is_clean],
        "under degradation": levels[~is_clean & (levels["mode"] != UNSEEN)],
    }
    for column, words, most in (
        ("missed", "missed defects", check.missed),
        ("false_alarms", "false alarms", check.false_alarms),
    ):
        for place, rows in places.items():
            if most is None or rows.empty:
                continue
            name, required = f"{words} {place}", f"at most {most:.1%}"
            if rows[column].isna().all():
                yield Demand(
                    name,
                    required,
                    f"no such image was scored (to do without, set check.{column}: null)",
                    None,
                    None,
                )
                break
            row = rows.nlargest(1, column).iloc[0]
            measured = f"{row[column]:.1%}" + f" for {row['mode']} at {row['strength']}" * (
                row["mode"] != CLEAN
            )
            yield Demand(name, required, measured, float(row[column]), bool(row[column] <= most + ROUNDING))


def _clean_accuracy(levels: pd.DataFrame, classes: pd.DataFrame, least: float) -> Iterator[Demand]:
    mean = levels.loc[levels["mode"] == CLEAN, "balanced_accuracy"].item()
    yield _at_least("balanced accuracy on clean images", mean, least)

    classes = classes[classes["mode"] == CLEAN].sort_values("accuracy", kind="stable")
    floor, missed = CLASS_SHARE * least, 1 - classes["accuracy"]
    clear = (classes["accuracy_high"] < least) & (missed * classes["images"] >= LEAST_LOST - ROUNDING)
    failed = (classes["accuracy"] < floor - ROUNDING) & (clear | is_large_for_class(classes, missed))
    lowest, rows = classes.iloc[0], classes[classes["accuracy"] == classes["accuracy"].iloc[0]]
    measured = f"{lowest['accuracy']:.1%}" + (f" for {_named(rows)}" if len(rows) < len(classes) else "")
    if len(others := classes[failed].drop(rows.index, errors="ignore")):
        measured += f", and too low for {_named(others)}"
    elif lowest["accuracy"] < floor - ROUNDING and not failed.any():
        measured += EXCUSED
    name, required = "clean accuracy of the weakest class", f"not clearly under {floor:.1%}"
    yield Demand(name, required, measured, float(lowest["accuracy"]), not failed.any())


def _robustness(
    levels: pd.DataFrame, classes: pd.DataFrame, most: float, settings: Settings
) -> Iterator[Demand]:
    """Limit the loss against the subject's own accuracy on the original images."""
    most_for_class = min(CLASS_LOSS * most, 1)
    exempt = [CLEAN, UNSEEN] if settings.repair else [CLEAN]  # A repair's yardstick is harsh on purpose.
    levels = _covered(levels[~levels["mode"].isin(exempt)], settings)
    classes = _with_failures(_covered(classes, settings), most_for_class, settings)
    for mode, rows in groups(levels, "mode"):
        row = rows.nsmallest(1, "gain").iloc[0]
        yield Demand(
            f"loss of balanced accuracy under {mode}",
            f"at most {100 * most:g} points",
            f"{_points(-row['gain'])} at {row['strength']}",
            -float(row["gain"]),
            bool(-row["gain"] <= most + ROUNDING),
        )
        row, whose = _worst_class(classes[classes["mode"] == mode], rows)
        yield Demand(
            f"loss of a single class under {mode}",
            f"not clearly over {100 * most_for_class:g} points",
            _points(-row["gain"]) + whose,
            -float(row["gain"]),
            not row["failed"],
        )


def _field(tables: Tables, settings: Settings) -> Iterator[Demand]:
    """The simulated field is demanded as a condition. These demands rest on its real pictures too."""
    values, most = tables["field"].set_index("quantity")["value"].dropna(), settings.check.loss
    share, required = float(values[UNEXPLAINED]), f"at most {MOST_UNEXPLAINED:.0%}"
    name = "field pictures that no camera setting explains"
    yield Demand(name, required, f"{share:.0%}", share, share <= MOST_UNEXPLAINED)
    if TRUE_GAIN in values:
        row = tables["field"].set_index("quantity").loc[TRUE_GAIN]
        name, passed = (
            "the field's own labels against the baseline",
            row["value"] >= -LARGE and row["value_high"] >= 0,
        )
        yield Demand(name, "not clearly worse", _points(row["value"], "+"), row["value"], bool(passed), FIELD)
    if most is not None:
        for name, loss in _field_losses(tables, values).items():
            yield Demand(name, f"at most {100 * most:g} points", _points(loss), loss, loss <= most + ROUNDING)
    if TRUE_ACCURACY in values and AGREEMENT in values and settings.check.accuracy is not None:
        yield _at_least(
            "balanced accuracy by the field's own labels", values[TRUE_ACCURACY], settings.check.accuracy
        )


def _field_losses(tables: Tables, values: pd.Series) -> dict[str, float]:
    if AGREEMENT in values:
        return {"answers that the field is expected to change": float(1 - values[AGREEMENT])}
    if "model_class_levels" not in tables:
        return {}
    clean = tables["model_class_levels"].query("mode == @CLEAN").set_index("label")["accuracy"]
    present = clean[clean.index.isin(tables["field_classes"].dropna(subset=TRUE_ACCURACY)["label"])]
    before = {
        ACCURACY: ("to expect in the field", clean),
        TRUE_ACCURACY: ("by the field's own labels", present if len(present) else clean),
    }
    return {
        f"loss of balanced accuracy {words}": float(classes.mean() - values[quantity])
        for quantity, (words, classes) in before.items()
        if quantity in values
    }


def _no_worse_than_baseline(tables: Tables, settings: Settings) -> Iterator[Demand]:
    """The mean is held to the baseline's at each covered level, and also over all levels together."""
    overall = tables["model_differences"].rename(columns={"worse": "failed"}).assign(strength=None)
    overall["gain"] = overall.get("degraded_gain", overall["gain"]).fillna(overall["gain"])
    levels = _covered(tables["model_difference_levels"], settings)
    degraded = _with_failures(levels[levels["mode"] != CLEAN], 0, settings)
    classes = _with_failures(_covered(tables["model_class_differences"], settings), CLASS_BEHIND, settings)
    for mode, rows in groups(pd.concat([overall, degraded]), "mode"):
        row = _worst(rows)
        place = " over its degraded levels" if pd.isna(row["strength"]) else f" at {row['strength']}"
        yield Demand(
            f"{mode} against the baseline",
            "not clearly worse",
            _points(row["gain"], "+") + place * (mode != CLEAN),
            float(row["gain"]),
            not row["failed"],
            baseline_mode=mode,
        )
        if len(in_mode := classes[classes["mode"] == mode]):
            row, whose = _worst_class(in_mode, levels[levels["mode"] == mode])
            yield Demand(
                f"{mode} against the baseline, for a single class",
                f"not clearly over {100 * CLASS_BEHIND:g} points worse",
                _points(row["gain"], "+") + whose,
                float(row["gain"]),
                not row["failed"],
                baseline_mode=mode,
            )


def _covered(table: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Select the rows of clean images, of the conditions, and of each mode from level 2 to `check.level`."""
    last = np.where(table["mode"].isin(settings.condition_modes), 2, settings.check.level)
    return table[(table["mode"] == CLEAN) | table["eval_level"].between(2, last)]


def _with_failures(changes: pd.DataFrame, tolerated: float, settings: Settings) -> pd.DataFrame:
    """Mark each loss that is more than is tolerated, and that is large or clear."""
    if "label" in changes:  # A class's outcome must not depend on how many other modes and levels there are.
        p = changes.groupby(["mode", "eval_level"])["p_worse"].transform(lambda raw: holm(raw.to_numpy()))
    else:
        p = holm(changes["p_worse"].to_numpy())
    clear = p <= RISK * settings.verify.alpha
    beyond, counts = changes["gain"] < -tolerated - ROUNDING, changes["large_loss"] | clear
    return changes.assign(failed=beyond & counts, excused=beyond & ~counts)


def _worst(changes: pd.DataFrame) -> pd.Series:
    """Return the greatest loss that fails or, if none fails, the greatest loss."""
    return changes.sort_values(["failed", "gain"], ascending=[False, True], kind="stable").iloc[0]


def _worst_class(classes: pd.DataFrame, levels: pd.DataFrame) -> tuple[pd.Series, str]:
    """Return the worst row of one mode, and a phrase that names its class and level."""
    row = _worst(classes)
    if row["gain"] >= 0:
        return row, ""
    strength = levels.loc[levels["eval_level"] == row["eval_level"], "strength"].item()
    place = f" at {strength}" if row["eval_level"] > 1 else ""
    return row, f" for {_named(classes.loc[[row.name]])}{place}{EXCUSED if row['excused'] else ''}"


def _floors(levels: pd.DataFrame, settings: Settings) -> Iterator[Demand]:
    reached = levels.set_index(["mode", "eval_level"])["balanced_accuracy"]
    for floor in settings.check.floors:
        name = f"balanced accuracy at {floor.mode} level {floor.level}"
        yield _at_least(name, reached.get((floor.mode, floor.level)), floor.accuracy)


def _verdicts(verdicts: pd.DataFrame, settings: Settings) -> Iterator[Demand]:
    for row in verdicts[(verdicts["mode"] == CLEAN) & verdicts["relation"].isin(RANKED)].itertuples():
        effect = None if pd.isna(row.effect) else row.effect
        if settings.check.verdicts:
            name = f"the verdict on {row.relation} ({PARTS[row.relation]} show the class)"
            yield Demand(name, "not violated", row.verdict, effect, row.verdict != "violated")
        if settings.check.auc is not None:
            yield _at_least(f"the effect of {row.relation}", effect, settings.check.auc, ".3f")


def _invariance(rates: pd.DataFrame, most: float) -> Iterator[Demand]:
    for row in rates.itertuples():
        name, passed = f"answers that {row.relation} changes", bool(row.rate <= most + ROUNDING)
        yield Demand(name, f"at most {most:.1%}", f"{row.rate:.1%}", row.rate, passed)


def _at_least(name: str, value: float | None, least: float, form: str = ".1%") -> Demand:
    required = f"at least {least:{form}}"
    if value is None:
        return Demand(name, required, "not measured", None, None)
    return Demand(name, required, f"{value:{form}}", float(value), bool(value >= least - ROUNDING))


def _named(classes: pd.DataFrame) -> str:
    sizes = zip(classes["label"], classes["images"], strict=True)
    return some_of((f"{label} ({images} image{'s' * (images > 1)})" for label, images in sizes), 3)


def _points(change: float, sign: str = "") -> str:
    return f"{round(100 * change, 1) + 0.0:{sign}.1f} points"
