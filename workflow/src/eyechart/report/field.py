"""What the field suffers from and what that costs, in words."""

from collections.abc import Iterator
from itertools import starmap

from eyechart.analysis.findings import Findings
from eyechart.analysis.results import Results
from eyechart.core.tables import Row
from eyechart.degrade.chains import describe
from eyechart.errors import listed, some_of
from eyechart.evaluate.field import ACCURACY, AGREEMENT, TRUE_ACCURACY, clear_faults
from eyechart.field.reading import Group, Reading
from eyechart.report.camera import as_setting
from eyechart.report.commands import repair_command
from eyechart.report.words import points, share

FAULTS = {
    "blur": "a blur of sigma {} px",
    "motion": "a smear of {} px",
    "dark": "{} stops less light",
    "noise": "added noise of {} grey levels",
    "jpeg": "JPEG of quality {}",
}
REMEDIES = {
    "blur": "refocus",
    "motion": "shorten the exposure",
    "dark": "add light",
    "glare": "take away light",
    "noise": "lower the noise",
    "jpeg": "compress less",
}


def field_answers(results: Results) -> Iterator[str]:
    if not (reading := results.field):
        return
    yield finding(reading)
    for subject in results.subjects:
        yield from outlook(subject)
    yield from details(results)


def details(results: Results) -> Iterator[str]:
    reading = results.field
    assert reading
    if reading.is_explained:
        if len(reading.groups) > 1:
            yield f"It is a mixture. {' '.join(f'{group_words(reading, each)}.' for each in reading.groups)}"
        for subject in results.tested:
            yield from _remedies(subject)
        yield from _mix(results.first)
        if setting := field_setting(reading):
            yield f"For a config: {setting}"
    if reading.resized != 1:
        yield f"Its files were resized by a factor of {reading.resized:g}, which hides noise and JPEG."
    if reading.listed > len(reading.pictures):
        yield f"Its pictures are a seeded sample of the {reading.listed:,}."


def finding(reading: Reading) -> str:
    count = f"{len(reading.pictures):,}"
    if not reading.is_explained:
        return (
            f"No camera setting explains {reading.unexplained:.0%} of the {count} field pictures, so no "
            "accuracy is given. They may show another product or view, be blank, or have a fault that is not "
            "simulated, such as a tint."
        )
    if not (clear := clear_faults(reading)):
        return f"The {count} field pictures differ from your images by no clear fault of a camera."
    mean, faults = "on average " * (len(reading.groups) > 1), listed(starmap(_fault, clear.items()))
    return f"Compared with your images, the {count} field pictures have {mean}{faults}."


def _fault(name: str, row: Row) -> str:
    values, words = [row[key] for key in ("value", "value_low", "value_high")], FAULTS[name]
    if values[0] < 0:
        values, words = [-values[0], -values[2], -values[1]], words.replace("less", "more")
    return words.format(_with_range(values, digits=int(name != "jpeg")))


def _with_range(values: list[float], digits: int) -> str:
    value, low, high = (f"{each:.{digits}f}" for each in values)
    return f"{value} ({low} to {high})"


def outlook(subject: Findings) -> Iterator[str]:
    if row := subject.field.get(ACCURACY):
        yield f"Expect {subject.name} to have a balanced accuracy of {share(row, 'value')} there."
    if row := subject.field.get(AGREEMENT):
        yield f"Expect {share(row, 'value')} of the answers of {subject.name} to stay the same there."
    if row := subject.field.get(TRUE_ACCURACY):
        yield f"By the field's own labels, {subject.name} has a balanced accuracy of {share(row, 'value')}."


def group_words(reading: Reading, group: Group) -> str:
    faults = describe({name: value for name, value in group.chain.items() if value}) or "no fault"
    return f"{reading.share(group):.0%} of the pictures: {faults if group.explained else 'unexplained'}"


def field_setting(reading: Reading) -> str:
    chains = [group.chain for group in reading.groups if group.chain and group.explained]
    names = (
        ["production"] if len(chains) == 1 else [f"production-{number + 1}" for number in range(len(chains))]
    )
    return as_setting(dict(zip(names, chains, strict=True))) if chains else ""


def remedy(row: Row) -> str:
    return f"{REMEDIES[row['cause']]}: {points(row)} points"


def _remedies(subject: Findings) -> Iterator[str]:
    if rows := [row for row in subject.rows("field_causes") if row["gain"] > 0]:
        yield f"What mending one fault would gain {subject.name}: {'; '.join(map(remedy, rows))}."


def _mix(subject: Findings) -> Iterator[str]:
    if rows := [row for row in subject.rows("field_classes") if row["other_mix"]]:
        moves = some_of(
            (
                f"{row['label']} has {row['field_share']:.0%} instead of {row['lab_share']:.0%}"
                for row in rows
            ),
            3,
        )
        yield (
            f"No camera setting explains the answers in the field: {moves}. With another mix of classes the "
            "accuracy holds, as every class counts the same. Its lower end allows for these being mistakes."
        )


def field_steps(subject: Findings, reading: Reading | None) -> Iterator[str]:
    if not reading:
        return
    if not reading.is_explained:
        yield "Look at the field's pictures in the report. Label some of them, and test on those."
        return
    if TRUE_ACCURACY not in subject.field and any(row["other_mix"] for row in subject.rows("field_classes")):
        yield "Label some of the field's pictures, to tell another mix of classes from mistakes."
    for row in subject.rows("field_causes")[:1]:
        if row["gain_low"] > 0:
            gain = f"{100 * row['gain']:+.1f} points for {subject.name}"
            yield f"In the field, first {REMEDIES[row['cause']]}: {gain}."
            if subject.card.is_repairable and not subject.settings.repair:
                step = (
                    f"If the camera must stay as it is, a repair of {subject.name} wins back a part of that."
                )
                yield step + repair_command(subject)
