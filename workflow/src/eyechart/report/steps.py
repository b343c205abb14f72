"""What to do next, derived from the findings. The most pressing comes first."""

from collections.abc import Iterator

from eyechart.core.predictions import CLEAN
from eyechart.evaluate.differences import ALL_MODES
from eyechart.evaluate.losses import FALL, LARGE
from eyechart.evaluate.support import RANKED
from eyechart.parts.spec import HUB
from eyechart.report.views import View, tested, views
from eyechart.report.words import BALANCED, CHANGES, Row, listed

POOR = 0.9  # The clean accuracy below which a backbone is worth its download.
VAGUE = 0.2  # The width of an interval that leaves the result open.
LEAST_MISTAKES = 3  # In a class, to call it weak.
MOST_LIMITS = 3
BACKBONE = f"{HUB}facebook/dinov2-small"


def next_steps(summary: Row) -> list[str]:
    steps = [*_repair(summary)] if summary["repair"] else []
    for view in tested(summary):
        if rejected := [*_baseline(view), *_miswired(view)]:
            steps += rejected
            continue
        own = _accuracy if summary["models"] else _shipping
        for step in (own, _misread_parts, _replacement, _limits, _training, _weak_class, _invariance):
            steps += step(view)
    return [*steps, *_data(summary)] or [
        "Nothing stands out. Run this test again whenever the model or the camera changes."
    ]


def _repair(summary: Row) -> Iterator[str]:
    repaired, original = views(summary)
    better = [row["mode"] for row in repaired["differences"] if row["gain_low"] > 0]
    whole = summary["repair"]["won_back"][ALL_MODES]
    if repaired.worse:
        return
    if better:
        yield (
            f"Try {repaired.name} in place of {original.name} on real degraded pictures: it is clearly "
            f"better under {listed(better)}."
        )
    elif whole["after"] > whole["before"]:
        yield f"Keep {original.name} for now. The gain of {repaired.name} is not clear on so few images."
    else:
        yield f"Keep {original.name}: the repair gains nothing."


def _baseline(view: View) -> Iterator[str]:
    if view.worse:
        yield (
            f"Do not replace {view['differences'][0]['baseline']} by {view.name}. The report shows the "
            "pictures that are newly wrong."
        )


def _replacement(view: View) -> Iterator[str]:
    if view["differences"] and not view.summary["repair"] and all(row["passed"] for row in view["demands"]):
        clean = view["differences"][0]
        if -clean["gain_low"] > LARGE:
            yield f"Test on more distinct parts before {view.name} replaces {clean['baseline']}."
        else:
            yield f"{view.name} may replace {clean['baseline']}, as far as the check covers."


def _violated(view: View) -> list[Row]:
    counted = view["verdicts"] if view.summary["config"]["verify"]["blocks_show_class"] else []
    return [
        row
        for row in counted
        if row["mode"] == CLEAN and row["relation"] in RANKED and row["verdict"] == "violated"
    ]


def _inaccurate(view: View) -> bool:
    least = view.summary["config"]["check"]["accuracy"] or 0
    return any(row[BALANCED] < least for row in view["clean"])


def _miswired(view: View) -> Iterator[str]:
    if view.summary["models"] and _violated(view) and _inaccurate(view):
        yield (
            f"Check the order of the classes and the preprocessing of {view.name}: it is inaccurate, and on "
            "parts of an image it points away from the right class."
        )


def _misread_parts(view: View) -> Iterator[str]:
    if violated := _violated(view):
        yield (
            f"Find out why {view.name} misreads parts of {violated[0]['weakest'] or 'every class'}. If "
            "parts cannot show the class in your task, set verify.blocks_show_class to false."
        )


def _accuracy(view: View) -> Iterator[str]:
    """Of a trained model that fails the check."""
    if _inaccurate(view):
        yield (
            f"Check that {view.name} is fed as it was trained: its size, framing, input range and order of "
            "classes. If so, improve it on clean images first, or set check.accuracy to what your task needs."
        )
    elif not all(row["passed"] for row in view["demands"]):
        yield f"Do not release {view.name} until it meets the failed demands."


def _shipping(view: View) -> Iterator[str]:
    """Of the model that the run has trained."""
    summary = view.summary
    shown = [row for row in summary["unattended"] if row["threshold"] is not None and row["kind"] == "errors"]
    if summary["check"]["failures"]:
        yield (
            f"Do not ship {view.name} until it meets the failed demands, with more parts or other features."
        )
    elif shown:
        yield (
            f"Use {view.name} with eyechart predict. For at most {100 * shown[0]['target']:g}% errors, let a "
            f"person look at pictures that are unknown or score under {shown[0]['threshold']:g}."
        )
    else:
        yield f"Use {view.name} with eyechart predict, but review its answers: no error rate is shown yet."
    if view["clean"][0][BALANCED] < POOR and not summary["recommended"]["backbone"]:
        yield f"For a better model, try a pretrained backbone: add --features {BACKBONE}."


def _limits(view: View) -> Iterator[str]:
    if harmful := [row for row in view["harm"] if row["limit_level"] < row["levels"]][:MOST_LIMITS]:
        limits = (
            f"{row['mode']} ({row['limit'] if row['limit_level'] > 1 else 'none at all'})" for row in harmful
        )
        yield f"Hold the camera to the limits that {view.name} bears: {listed(limits)}."


def _training(view: View) -> Iterator[str]:
    summary = view.summary
    harmful = [row for row in view["harm"] if row["limit_level"] < row["levels"]]
    if harmful and summary["models"] and not summary["repair"]:
        step = f"Add {harmful[0]['mode']}, up to {harmful[0]['last']}, to the training of {view.name}."
        if view.name.startswith(HUB) or view.name.lower().endswith(".onnx"):
            modes = ",".join(row["mode"] for row in harmful[:MOST_LIMITS])
            step += f" Or repair it without training: --repair --modes {modes}."
        yield step


def _weak_class(view: View) -> Iterator[str]:
    classes = sorted(
        (row for row in view["classes"] if row["images"] - row["right"] >= LEAST_MISTAKES),
        key=lambda row: row["accuracy"],
    )
    others = [row["accuracy"] for row in classes[1:2]]
    if classes and classes[0]["accuracy"] < min([*others, view["clean"][0][BALANCED] - FALL]):
        row = classes[0]
        yield (
            f"Collect more distinct parts of {row['label']}, and check its labels: {view.name} gets "
            f"{row['right']:g} of {row['images']} right, and most often takes it for {row['taken_for']}."
        )


def _invariance(view: View) -> Iterator[str]:
    """Without labels, these are all the findings that there are."""
    worst = max(view["invariance"], key=lambda row: row["rate"], default=None)
    if worst and worst["rate"] > FALL and not view["clean"]:
        yield (
            f"If {CHANGES[worst['relation']]} can happen to your pictures, add it to the training of "
            f"{view.name}."
        )


def _data(summary: Row) -> Iterator[str]:
    if not summary["clean"]:
        yield "Sort some images into a folder for each class. Only labels can show the accuracy."
        return
    low, high = (summary["clean"][0][f"{BALANCED}_{end}"] for end in ("low", "high"))
    if high - low > VAGUE:
        yield f"Test on more distinct parts: the accuracy could be anything from {low:.0%} to {high:.0%}."
