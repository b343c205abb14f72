"""What a repair has gained, what it has harmed, and whether to use it."""

from collections.abc import Iterator

from eyechart.analysis.results import Results
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.degrade.table import UNSEEN
from eyechart.errors import listed
from eyechart.evaluate.differences import ALL_MODES
from eyechart.report.words import points

FIT_THE_CAMERA = "give --field a folder of your camera's pictures, or name its `conditions`"


def repair_answers(results: Results) -> Iterator[str]:
    if not (results.repair and results.baseline):
        return
    repaired, original, won_back = results.first, results.baseline, results.won_back
    if not results.repair.treats_any:
        yield f"No treatment was shown to help, so {repaired.name} answers as {original.name} does."
        return
    measure = (
        "balanced accuracy" if repaired.clean else f"agreement with the clean answers of {original.name}"
    )
    yield (
        f"Under {UNSEEN}, which combines milder and harsher faults with a square blur, {repaired.name} "
        f"takes the {measure} {_change(won_back[UNSEEN])}. They are simulated, so real ones may gain less."
    )
    for mode in results.settings.condition_modes if results.repair.is_aimed else ():
        yield f"Under {mode}, for which it was fitted, it goes {_change(won_back[mode])}."
    if not results.repair.is_aimed:
        yield f"Over all modes, it goes {_change(won_back[ALL_MODES])}."
    degraded = (row for mode, row in repaired.differences.items() if mode != CLEAN)
    gains = (f"{row['mode']} {points(row, 'degraded_gain')}" for row in degraded)
    yield f"The gains in points: {', '.join(gains)}."
    yield from (f"Not met: {each}." for each in results.repair_demands if not each.passed)


def repair_steps(results: Results) -> Iterator[str]:
    repaired, original, settings = results.first, results.baseline, results.settings
    if not (results.repair and original) or repaired.worse:
        return
    judged = [*settings.condition_modes, UNSEEN] if results.repair.is_aimed else settings.degraded_modes
    gains = {mode: repaired.differences[mode] for mode in judged}
    failed = next((each for each in results.repair_demands if not each.passed), None)
    if sum(row["degraded_gain"] for row in gains.values()) <= 0:
        yield f"Keep {original.name}: the repair gains nothing."
    elif failed:
        remedy = " Add images of the others, and raise repair_images." * (failed is results.repair_demands[0])
        yield f"Keep {original.name}, because of the {failed.demand}: {failed.measured}.{remedy}"
    elif settings.field and not results.repair.is_aimed:
        yield f"Keep {original.name}: the field shows no camera's fault to repair."
    elif better := [mode for mode, row in gains.items() if row["gain_low"] > 0]:
        yield (
            f"Try {repaired.name} in place of {original.name} on real degraded pictures: it is clearly "
            f"better under {listed(better)}."
        )
    else:
        yield f"Keep {original.name} for now. The gain of {repaired.name} is not clear on so few images."
    if not (results.repair.is_aimed or settings.field):
        yield f"A repair gains most when it knows the camera: {FIT_THE_CAMERA}."


def _change(row: Row) -> str:
    regained = f", which wins back {row['share']:.0%} of the loss" if (row["share"] or 0) > 0 else ""
    return f"from {row['before']:.1%} to {row['after']:.1%}{regained}"
