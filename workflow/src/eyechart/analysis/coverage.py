"""These sentences say what a pass covers and what it does not. They open the terminal text and the report."""

from collections.abc import Iterator, Sequence

from eyechart.core.tables import Row
from eyechart.data.facts import Facts
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.steps import STEPS
from eyechart.degrade.table import COMBINED
from eyechart.errors import listed, some_of
from eyechart.evaluate.losses import LEAST_LOST
from eyechart.settings.sections import Settings

MOST_MODES = 8  # More modes than this are counted instead of named.


def planned_coverage(settings: Settings, labelled: bool, baseline: bool) -> list[str]:
    """Describe what the settings cover. Without labels, only the relations and a repair are checked."""
    scored = labelled or settings.repair
    covered = _covered(settings, labelled, baseline) if scored else _relations(settings)
    return [*covered, f"Not tried: {listed(_untried(settings, scored))}."]


def coverage(settings: Settings, facts: Facts, classes: Sequence[Row], baseline: bool) -> list[str]:
    """Add the classes with too few images to the planned coverage. `classes` has a row per scored class."""
    sentences = planned_coverage(settings, bool(classes), baseline)
    images = {row["label"]: row["images"] for row in classes}
    if few := [label for label, count in images.items() if count < LEAST_LOST]:
        sentences.append(f"Classes of under {LEAST_LOST} images count only in the mean: {some_of(few, 3)}.")
    if missing := [label for label in facts.all_classes if label not in images]:
        sentences.append(f"Classes without a scored image were not tried: {some_of(missing, 3)}.")
    return sentences


def _covered(settings: Settings, labelled: bool, baseline: bool) -> Iterator[str]:
    check = settings.check
    ladders = {mode: degradation_of(mode, settings) for mode in settings.graded_modes}
    ends = [f"{mode} (to {each.describe(min(check.level, each.levels))})" for mode, each in ladders.items()]
    degraded = ""
    if ends and check.level > 1:
        levels = {2: "level 2", 3: "levels 2 and 3"}.get(check.level, f"levels 2 to {check.level}")
        modes = listed(ends) if len(ends) <= MOST_MODES else f"all {len(ends)} modes"
        degraded = f", and {levels} of {modes}"
    conditions = ""
    if settings.conditions:
        conditions = f", your condition{'s' * (len(settings.conditions) > 1)} {listed(settings.conditions)}"
    conditions += (", the field" if degraded else " and the field") * bool(settings.field)
    yield f"The check covers clean images{conditions}{degraded}, in the mean and for each class."
    if any(each.levels > check.level for each in ladders.values()):
        later = "are measured, but cannot fail it"
        if baseline:
            later = "count only in the mean against the baseline"
        yield f"Levels from {check.level + 1} on {later}{', except by your floors' * bool(check.floors)}."
    if check.accuracy is None or not labelled:
        instead = ", only to be no worse than the baseline" * baseline
        yield f"It demands no least accuracy{instead}."


def _relations(settings: Settings) -> Iterator[str]:
    changes = ["flips and shifts"] * (settings.check.violation_rate is not None)
    if changes := changes + ["the field's faults"] * bool(settings.field):
        yield f"The check covers only how often {' or '.join(changes)} alter an answer."


def _untried(settings: Settings, scored: bool) -> Iterator[str]:
    if scored:
        tried = {*settings.modes, *(step for chain in settings.conditions.values() for step in chain)}
        yield from sorted(STEPS.keys() - tried - {"dim", "square"})  # They only vary `dark` and `blur`.
        if not (tried.intersection(COMBINED) or settings.condition_modes):
            yield "degradations in combination"
    else:
        yield from (
            ("accuracy on your images", "other faults") if settings.field else ("accuracy", "any degradation")
        )
    if not settings.model.probe:
        yield "whether one image always gets one answer"
    if not settings.field:
        yield "a real camera's faults, since all are simulated" if scored else "other images"
    elif scored:
        yield "other fields"
