"""Some demands cannot be evaluated, and the settings show this before any work starts."""

from collections.abc import Iterator

from eyechart.degrade.modes import degradation_of
from eyechart.settings.sections import Settings


def uncheckable(settings: Settings, labelled: bool, baseline: bool) -> Iterator[str]:
    check = settings.check
    if check.violation_rate is not None and not settings.relations:
        yield "check.violation_rate is set, but there are no `relations` to violate"
    if labelled:
        for floor in check.floors:
            if floor.level > (levels := degradation_of(floor.mode, settings).levels):
                yield f"check.floors names level {floor.level} of {floor.mode}, which has only {levels}"
        return
    needing_labels = {
        "check.floors": check.floors,
        "check.verdicts": check.verdicts,
        "check.auc": check.auc is not None,
        "a baseline": baseline and not settings.repair,
    }
    yield from (f"{name} needs images with labels" for name, is_set in needing_labels.items() if is_set)
    if check.violation_rate is None and not (settings.repair or settings.field):
        yield "there is nothing to demand on images without labels; set check.violation_rate"
