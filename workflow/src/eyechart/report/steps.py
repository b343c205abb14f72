"""The next steps are derived from the findings. The most pressing one comes first."""

from collections.abc import Iterator

from eyechart.analysis.findings import BALANCED, Findings
from eyechart.analysis.results import Results
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.degrade.table import COMBINED
from eyechart.errors import listed
from eyechart.evaluate.losses import FALL, LARGE
from eyechart.evaluate.unattended import ERRORS
from eyechart.report.camera import camera_limits, limit
from eyechart.report.commands import again, line, repair_command
from eyechart.report.defects import defect_steps
from eyechart.report.field import field_steps
from eyechart.report.repair import FIT_THE_CAMERA, repair_steps
from eyechart.report.words import CHANGES, in_points
from eyechart.settings.specs import HUB

POOR = 0.9  # Below this clean accuracy, a backbone is worth its download.
VAGUE = 0.2  # An interval that is wider than this leaves the result open.
BACKBONE = f"{HUB}facebook/dinov2-small"
LOCAL_BACKBONE = f"{HUB}timm/resnet18.a1_in1k"  # A local model sees many pixels, so it needs a quick one.


def next_steps(results: Results) -> list[str]:
    if misfed := [f"{each.name}: {each.card.remedy}" for each in results.subjects if each.card.remedy]:
        return misfed  # All other advice would rest on the wrong scores.
    steps = list(repair_steps(results))
    for subject in results.tested:
        if rejected := [*_baseline(subject), *_miswired(subject)]:
            steps += rejected
            continue
        steps += field_steps(subject, results.field)
        steps += _shipping(subject, results) if subject.card.is_pipeline else _release(subject)
        for step in (_misread_parts, _replacement, _limits, _training, _weak_class, _invariance):
            steps += step(subject)
    steps += _data(results.first)
    return steps or ["Nothing stands out. Run this test again whenever the model or the camera changes."]


def _baseline(subject: Findings) -> Iterator[str]:
    if subject.worse:
        yield (
            f"Do not replace {subject.differences[CLEAN]['baseline']} by {subject.name}. The report shows "
            "the pictures that are newly wrong."
        )


def _replacement(subject: Findings) -> Iterator[str]:
    if (clean := subject.differences.get(CLEAN)) and not subject.settings.repair and subject.meets_demands:
        if subject.clean and subject.clean[BALANCED] < subject.clean["chance"] + LARGE:
            yield f"Check how {subject.name} and its baseline are fed: both are little better than guessing."
        elif -clean["gain_low"] > LARGE:
            yield f"Test on more distinct parts before {subject.name} replaces {clean['baseline']}."
        else:
            yield f"{subject.name} may replace {clean['baseline']}, as far as the check covers."


def _violated(subject: Findings) -> list[Row]:
    counted = subject.verdicts if subject.settings.verify.blocks_show_class else []
    return [row for row in counted if row["verdict"] == "violated"]


def _inaccurate(subject: Findings) -> bool:
    return bool(subject.clean and subject.clean[BALANCED] < (subject.settings.check.accuracy or 0))


def _miswired(subject: Findings) -> Iterator[str]:
    if not subject.card.is_pipeline and _violated(subject) and _inaccurate(subject):
        yield (
            f"Check the order of the classes and the preprocessing of {subject.name}: it is inaccurate, and "
            "on parts of an image it points away from the right class."
        )


def _misread_parts(subject: Findings) -> Iterator[str]:
    if violated := _violated(subject):
        yield (
            f"Find out why {subject.name} misreads parts of {violated[0]['weakest'] or 'every class'}. If "
            "parts cannot show the class in your task, set verify.blocks_show_class to false."
        )


def _release(subject: Findings) -> Iterator[str]:
    """Yield the steps for a trained model that fails the check."""
    if _inaccurate(subject):
        yield (
            f"Check that {subject.name} is fed as it was trained: its size, framing, input range and order "
            "of classes. If so, improve it on clean images first, or set check.accuracy to what you need."
        )
    elif not subject.meets_demands:
        yield f"Do not release {subject.name} until it meets the failed demands."


def _shipping(subject: Findings, results: Results) -> Iterator[str]:
    """Yield the steps for the model that the run has trained."""
    shown = [row for row in results.rows("unattended") if row["threshold"] is not None]
    shown, predict = (
        [row for row in shown if row["kind"] == ERRORS],
        line("predict", subject.name, "NEW_IMAGES"),
    )
    if results.check.failures:
        yield f"Do not ship {subject.name} until it meets the failed demands."
    elif shown:
        yield (
            f"Use {subject.name}, and let a person look at pictures that are unknown or score under "
            f"{shown[0]['threshold']:g}. That leaves {shown[0]['decided']:.0%} to the model, with at most "
            f"{100 * shown[0]['target']:g}% errors.{predict}"
        )
    else:
        yield f"Use {subject.name}, but review its answers: no error rate is shown yet.{predict}"
    choice = results.recommendation
    yield from defect_steps(subject, choice.local) if choice and choice.local else ()
    if subject.clean and subject.clean[BALANCED] < POOR and choice and not choice.backbone:
        command = again(
            subject.settings, "backbone", "--features", LOCAL_BACKBONE if choice.local else BACKBONE
        )
        yield (
            "Try a backbone, which is a network that was trained on other photos. It needs a download, and "
            f"gains at most the {in_points(1 - subject.clean[BALANCED])} that are left on clean "
            f"images.{command}"
        )


def _limits(subject: Findings) -> Iterator[str]:
    reached = [row for row in camera_limits(subject) if not row["is_last_level"]]
    if limits := [f"{row['mode']} ({limit(row)})" for row in reached]:
        yield (
            f"Hold the camera to what {subject.name} bears, in the files' own pixels: {listed(limits)}. Each "
            f"alone then costs at most {100 * FALL:g} points."
        )


def _training(subject: Findings) -> Iterator[str]:
    harmful, settings = (
        [harm for harm in subject.harm if harm.has_limit and harm.mode not in COMBINED],
        subject.settings,
    )
    if harmful and not subject.card.is_pipeline and not settings.repair:
        yield (
            f"Add {harmful[0].mode}, up to {harmful[0].last}, to the training of {subject.name}. That gains "
            f"at most the {in_points(harmful[0].loss)} that it costs on average."
        )
        if subject.card.is_repairable and not settings.field:  # The field has a step of its own.
            aim = "" if settings.conditions else f" It gains most if you {FIT_THE_CAMERA}."
            yield f"Or win back a part of them without training, by a repair.{aim}{repair_command(subject)}"


def _weak_class(subject: Findings) -> Iterator[str]:
    if row := subject.weak_class:
        yield (
            f"Collect more distinct parts of {row['label']}, and check its labels: {subject.name} gets "
            f"{row['right']:g} of {row['images']} right, and most often takes it for {row['taken_for']}. "
            f"That gains at most {in_points((1 - row['accuracy']) / len(subject.classes))}."
        )


def _invariance(subject: Findings) -> Iterator[str]:
    """Without labels, these are all the findings that there are."""
    worst = subject.weakness if subject.clean else subject.least_invariant
    if worst and worst["rate"] > FALL:
        yield (
            f"If {CHANGES[worst['relation']]} can happen to your pictures, rule it out or train "
            f"{subject.name} on it. That steadies up to {worst['rate']:.1%} of its answers."
        )


def _data(subject: Findings) -> Iterator[str]:
    if not subject.clean:
        yield "Sort some images into a folder for each class. Only labels can show the accuracy."
        return
    low, high = (subject.clean[f"{BALANCED}_{end}"] for end in ("low", "high"))
    if high - low > VAGUE:
        yield (
            f"Test on more distinct parts: the accuracy could be anything from {low:.1%} to {high:.1%}. Four "
            "times as many about halve that range."
        )
