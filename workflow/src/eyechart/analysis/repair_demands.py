"""What a repaired network must meet, beyond being no worse than its original. It is recommended only then."""

from collections.abc import Iterator

from eyechart.analysis.findings import Findings
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import UNSEEN
from eyechart.errors import listed, some_of
from eyechart.evaluate.check import Demand
from eyechart.evaluate.harmed_classes import LEAST_LOST, harmed_classes
from eyechart.repair.description import Classes, RepairDescription

MOST_LOSS = 0.01


def repair_demands(repair: RepairDescription, repaired: Findings) -> Iterator[Demand]:
    """A file that treats no picture answers as the original does, and needs none."""
    if repair.treats_any:
        yield from (_coverage(repair, repaired), _classes(repaired), _conditions(repaired))


def _coverage(repair: RepairDescription, repaired: Findings) -> Demand:
    """The classes must be among the images that it is fitted on, and among those that it is scored on."""
    sources = [row["sources"] for row in repaired.rows("model_class_differences", CLEAN)]
    both = repair.classes, Classes.of(sources, repair.classes.known)
    fewest = min(both, key=lambda each: (each.are_enough, each.shown))
    measured = f"{fewest.shown} of the network's {fewest.known:,}"
    required = "enough to tell whether any is harmed"
    return Demand(
        "classes that the repair's images show", required, measured, fewest.shown, fewest.are_enough
    )


def _classes(repaired: Findings) -> Demand:
    harmed = [_harm(row, repaired) for row in harmed_classes(repaired.tables["model_class_differences"])]
    return Demand(
        "classes that the repair harms", "none", some_of(harmed, 3) or "none", len(harmed), not harmed
    )


def _harm(row: Row, repaired: Findings) -> str:
    strength = degradation_of(row["mode"], repaired.settings).describe(row["eval_level"])
    place = "on clean images" if row["mode"] == CLEAN else f"under {row['mode']} ({strength})"
    return f"{row['label']}, from {row['before']:.0%} to {row['accuracy']:.0%} {place}"


def _conditions(repaired: Findings) -> Demand:
    images = sum(row["images"] for row in repaired.rows("model_class_differences", CLEAN))
    modes = [*repaired.settings.condition_modes, UNSEEN]
    losses = {mode: -repaired.differences[mode]["degraded_gain"] for mode in modes}
    tolerated = max(MOST_LOSS, (LEAST_LOST - 0.5) / images)
    worse = [f"{mode}, by {100 * loss:.1f} points" for mode, loss in losses.items() if loss > tolerated]
    return Demand(
        "conditions that the repair makes worse",
        "none",
        listed(worse) if worse else "none",
        len(worse),
        not worse,
    )
