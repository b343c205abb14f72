"""What a repair has gained, what it has harmed, and whether to use it."""

from collections.abc import Iterator

from eyechart.analysis.results import Results
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import UNSEEN
from eyechart.errors import listed, some_of
from eyechart.evaluate.differences import ALL_MODES
from eyechart.report.words import points

FIT_THE_CAMERA = "give --field a folder of your camera's pictures, or name its `conditions`"


def repair_answers(results: Results) -> Iterator[str]:
    if not (results.repair and results.baseline):
        return
    repaired, original, won_back = results.first, results.baseline, results.won_back
    if all(route["treatment"] == "original" for route in results.repair.routes):
        yield f"No treatment was shown to help, so {repaired.name} answers as {original.name} does."
        return
    measure = (
        "balanced accuracy" if repaired.clean else f"agreement with the clean answers of {original.name}"
    )
    yield (
        f"Under combined faults, at strengths and with a blur that it was not fitted on, {repaired.name} "
        f"takes the {measure} {_change(won_back[UNSEEN])}. They are simulated, so real ones may gain less."
    )
    for mode in results.settings.condition_modes if results.repair.is_aimed else ():
        yield f"Under {mode}, for which it was fitted, it goes {_change(won_back[mode])}."
    if not results.repair.is_aimed:
        yield f"Over all modes, it goes {_change(won_back[ALL_MODES])}."
    degraded = (row for mode, row in repaired.differences.items() if mode != CLEAN)
    gains = (f"{row['mode']} {points(row, 'degraded_gain')}" for row in degraded)
    yield f"The gains in points: {', '.join(gains)}."
    yield from (f"But {each}." for each in _doubts(results))


def repair_steps(results: Results) -> Iterator[str]:
    repaired, original = results.first, results.baseline
    if not (results.repair and original) or repaired.worse:
        return
    whole = results.won_back[ALL_MODES]
    better = [mode for mode, row in repaired.differences.items() if row["gain_low"] > 0]
    if whole["after"] <= whole["before"]:
        yield f"Keep {original.name}: the repair gains nothing."
    elif doubt := next(_doubts(results), None):
        yield f"Keep {original.name}: {doubt}."
    elif better:
        yield (
            f"Try {repaired.name} in place of {original.name} on real degraded pictures: it is clearly "
            f"better under {listed(better)}."
        )
    else:
        yield f"Keep {original.name} for now. The gain of {repaired.name} is not clear on so few images."
    if not results.repair.is_aimed:
        yield f"A repair gains most when it knows the camera: {FIT_THE_CAMERA}."


def _change(row: Row) -> str:
    regained = "" if row["share"] is None else f", which wins back {row['share']:.0%} of the loss"
    return f"from {row['before']:.1%} to {row['after']:.1%}{regained}"


def _doubts(results: Results) -> Iterator[str]:
    """Yield each reason not to recommend the file."""
    if results.repair and not (classes := results.repair.classes).are_enough:
        yield (
            f"the repair's images show only {classes.shown} of the network's {classes.known:,} classes, "
            "which is too few to tell whether it harms the others"
        )
    if harmed := [_harm(row, results) for row in results.harmed_classes]:
        yield f"the repair takes {some_of(harmed, 3)}"


def _harm(row: Row, results: Results) -> str:
    strength = degradation_of(row["mode"], results.settings).describe(row["eval_level"])
    place = "on clean images" if row["mode"] == CLEAN else f"under {row['mode']} ({strength})"
    return f"the class {row['label']} from {row['before']:.0%} to {row['accuracy']:.0%} {place}"
