"""The answers in plain words, for the terminal and the top of the report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from eyechart.core.predictions import AS_GIVEN, CLEAN, REPAIRED, UNADAPTED

Row = Mapping[str, Any]
OVERCONFIDENT = 0.2  # Confidence that lies this far above the accuracy, and further than on clean images.
POOR = 0.9  # The clean accuracy below which a backbone is worth its download.
_BY_MODEL = (
    "clean",
    "scores",
    "levels",
    "breaks",
    "class_breaks",
    "verdicts",
    "invariance",
    "differences",
    "corruption_error",
)

_CLAIMS = {
    "separation": "It sees an image's class in small blocks of it",
    "occlusion": "It sees the class in large blocks",
    "larger_blocks": "Large blocks do no worse than small ones",
}
_CLASSIFIERS = {
    "lin": "a linear classifier",
    "nn": "the nearest neighbour",
    "knn": "k nearest neighbours",
    "rf": "a random forest",
    "svm": "a support vector machine",
}


def answers(summary: Row) -> dict[str, list[str]]:
    found = {
        "Is it worse than the baseline?": _each_model(summary, _differences),
        "Where does it break?": _each_model(summary, _breaks),
        "Is it sound?": _soundness(summary),
        "Can it be repaired?": _repairs(summary),
        "What should I ship?": _shipment(summary),
        "How much can run unattended?": _unattended(summary),
    }
    return {question: sentences for question, each in found.items() if (sentences := list(each))}


def as_text(summary: Row) -> str:
    """The answers and every demand of the check, for a terminal."""
    check, marks = summary["check"], {True: "ok    ", False: "FAILED", None: "ERROR "}
    lines = [f"{marks[row['passed']]} {row['text']}" for row in check["demands"] if row["passed"] is not None]
    parts = {
        **summary["answers"],
        outcome(check): [*lines, *(f"{marks[None]} {each}" for each in check["errors"])],
    }
    return "\n".join("\n  ".join([heading, *sentences]) for heading, sentences in parts.items())


def outcome(check: Row) -> str:
    return (
        "Check not possible:" if check["errors"] else "Check passed." if check["passed"] else "Check failed:"
    )


def share(row: Row, key: str = "accuracy") -> str:
    return f"{row[key]:.1%} ({row[f'{key}_low']:.1%} to {row[f'{key}_high']:.1%})"


def points(row: Row, key: str = "gain") -> str:
    gain, low, high = (round(100 * row[key + end], 1) + 0.0 for end in ("", "_low", "_high"))
    return f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"


def _each_model(summary: Row, sentences: Callable[[Row], Iterator[str]]) -> Iterator[str]:
    """The sentences about each judged subject. Of several, each sentence names its own."""
    if len(summary["models"]) < 2:
        yield from sentences(summary)
        return
    for model in summary["models"]:
        own = {key: [row for row in summary[key] if row["model"] == model["name"]] for key in _BY_MODEL}
        yield from (f"[{model['name']}] {each}" for each in sentences({**summary, **own, "models": [model]}))


def _differences(summary: Row) -> Iterator[str]:
    if rows := summary["differences"]:
        worse = ", ".join(row["mode"] for row in rows if row["worse"])
        yield f"{f'Clearly worse in: {worse}' if worse else 'In no mode is it clearly worse'}."
        yield f"Against {rows[0]['baseline']}, in points of accuracy: {_by_mode(rows)}."


def _breaks(summary: Row) -> Iterator[str]:
    if not summary["scores"]:
        return
    who = "On images that it has not seen, the recommended model"
    if summary["models"]:
        who = "The baseline" if summary["models"][0]["baseline"] else "Your model"
    top5 = summary["levels"][0].get("top5") if summary["models"] else None
    also = "" if top5 is None else f", and has {top5:.1%} among its top five"
    clean = summary["clean"][0]
    if summary["data"]["unbalanced"]:
        yield (
            f"{who} has a balanced accuracy of {share(clean, 'balanced_accuracy')} on clean images, "
            f"where each class counts the same. It gets {clean['accuracy']:.1%} of all of them right{also}."
        )
    else:
        yield f"{who} gets {share(clean)} of clean images right{also}."
    yield from (sentence for model in summary["models"] for sentence in model["advice"])
    for row in summary["breaks"]:
        if row["training"] not in (AS_GIVEN, REPAIRED):
            continue
        if row["falls_off_at"]:
            sentence = f"{row['mode']}: accuracy falls off at {_fall(row)}."
        else:
            sentence = f"{row['mode']}: no clear fall up to {_fall(row)}."
        fallen = [
            each for each in summary["class_breaks"] if each["mode"] == row["mode"] and each["falls_off_at"]
        ]
        first = min(fallen, key=lambda each: (each["level"], each["accuracy"]), default=None)
        if first and (not row["falls_off_at"] or first["level"] < row["level"]):
            sentence += f" The class {first['label']} alone falls off at {_fall(first)}."
        yield sentence
    for row in (row for row in summary["corruption_error"] if row["mode"] == "mean"):
        yield (
            f"Under ImageNet-C's corruptions its error is {share(row, 'error')}. "
            f"Its mCE is {share(row, 'ce')}, which means something only on ImageNet's own images and framing."
        )
    yield from _overconfidence([row for row in summary["levels"] if row["training"] == AS_GIVEN])


def _overconfidence(levels: Sequence[Row]) -> Iterator[str]:
    """The level at which confidence most clearly fails to follow a fall in accuracy."""
    gaps = [
        (row["confidence"] - row["accuracy_high"], row) for row in levels if row.get("confidence") is not None
    ]
    fallen = [
        (gap, row) for gap, row in gaps if row["gain_high"] < 0 and gap > max(OVERCONFIDENT, gaps[0][0])
    ]
    if fallen:
        _, row = max(fallen, key=lambda pair: pair[0])
        yield (
            f"It stays sure while it goes wrong: at {row['mode']} level {row['eval_level']} "
            f"({row['strength']}) its mean confidence is {row['confidence']:.0%}, "
            f"and its accuracy {row['accuracy']:.0%}."
        )


def _fall(row: Row) -> str:
    place = f"level {row['level']} ({row['strength']})"
    return f"{place}, from {row['original_accuracy']:.1%} to {row['accuracy']:.1%}"


def _soundness(summary: Row) -> Iterator[str]:
    yield from _each_model(summary, _verdicts)
    if summary["verdicts"]:
        yield "An effect of 0.5 is chance and 1 is perfect. To hold, a relation need only beat chance."
        if not summary["config"]["verify"]["blocks_show_class"]:
            yield "In this task blocks need not show the class, so the check does not use these verdicts."
    yield from _each_model(summary, _invariance)
    yield from _look_alikes(summary)


def _verdicts(summary: Row) -> Iterator[str]:
    for row in (row for row in summary["verdicts"] if row["mode"] == CLEAN):
        effect = ""
        if row["effect"] is not None:
            effect = f"effect {row['effect']:.2f} ({row['effect_low']:.2f} to {row['effect_high']:.2f}), "
        note = f", worst for {row['weakest']}" if row["verdict"] == "violated" else ""
        yield f"{_CLAIMS[row['relation']]}: {effect}{row['verdict']}{note}."


def _invariance(summary: Row) -> Iterator[str]:
    if not summary["scores"]:
        yield from (sentence for model in summary["models"] for sentence in model["advice"])
    if rates := summary["invariance"]:
        worst = max(rates, key=lambda row: row["rate"])
        if worst["violations"]:
            name = worst["relation"].replace("_", " ")
            yield f"Of the flips and shifts, {name} changes the most answers: {share(worst, 'rate')}."
        else:
            yield "No flip or shift that was tried changes an answer."


def _repairs(summary: Row) -> Iterator[str]:
    if summary["models"]:
        if rows := [row for row in summary["repairs"] if row["rectifier"] == "tuned"]:
            changed = any(row["changed"] for row in rows)
            outcome = f", in points: {_by_mode(rows)}" if changed else ": no evidence that it helps"
            yield f"Letting blocks overrule {rows[0]['model']}{outcome}."
        return
    steps = {
        UNADAPTED: "Against training on clean images alone, training on degraded copies too gains",
        REPAIRED: "On top of that, adapting to the degradation and letting blocks overrule gain",
    }
    for training, words in steps.items():
        rows = [row for row in summary["scores"] if row["training"] == training and row["mode"] != CLEAN]
        if any(row["step_gain"] for row in rows):
            yield f"{words}, in points of accuracy: {_by_mode(rows, 'step_gain')}."
        elif rows:
            yield f"{words} nothing."


def _by_mode(rows: Sequence[Row], key: str = "gain") -> str:
    return ", ".join(f"{row['mode']} {points(row, key)}" for row in rows)


def _shipment(summary: Row) -> Iterator[str]:
    if not (choice := summary["recommended"]):
        return
    parts = [f"{choice['feature']} with {_CLASSIFIERS.get(choice['classifier'], choice['classifier'])}"]
    if choice["adaptation"]:
        parts.append(f"adapted to the measured {' and '.join(choice['adaptation']['measures'])}")
    if choice["rectifier"]:
        parts.append("which its blocks may overrule")
    yield f"model.eyechart: {', '.join(parts)}."
    key = "balanced_accuracy" if summary["data"]["unbalanced"] else "accuracy"
    scores = ", ".join(f"{mode} {share(score, key)}" for mode, score in choice["scores"].items())
    yield f"Its {key.replace('_', ' ')} on images that it has not seen, over all levels: {scores}."
    if choice["scores"][CLEAN][key] < POOR and not choice["backbone"]:
        yield "That is poor. A pretrained backbone may do better: add --features hub:facebook/dinov2-small."


def _unattended(summary: Row) -> Iterator[str]:
    for row in summary["unattended"]:
        aim = f"At most {100 * row['target']:g}% {row['kind']}"
        if row["threshold"] is not None:
            yield (
                f"{aim}: accept scores of {row['threshold']:g} and over, unless unknown. That decides "
                f"{share(row, 'decided')} of the images, with {share(row, 'error')} {row['kind']}."
            )
        elif row["sources_needed"]:
            yield f"{aim}: the data is too small to show it. That takes {row['sources_needed']:,.0f} images."
        else:
            yield f"{aim}: no threshold on the score is shown to reach it."
    if summary["unknowns"]:
        genuine, *left_out = summary["unknowns"]
        least, *_, most = sorted(left_out, key=lambda row: row["unknown"])
        yield (
            f"It calls {share(genuine, 'unknown')} of genuine images unknown. Of a class that is left out of "
            f"training it flags from {least['unknown']:.0%} ({least['label']}) "
            f"to {most['unknown']:.0%} ({most['label']})."
        )


def _look_alikes(summary: Row) -> Iterator[str]:
    if inflated := summary["inflated"]:
        by_source, by_image = (row["accuracy"] for row in inflated)
        yield (
            "Look-alikes were kept together. Split apart, they would take a plain classifier from "
            f"{by_source:.1%} "
            f"to {by_image:.1%} on clean images."
        )
    if summary["models"] and (count := summary["data"]["test_look_alikes"]):
        yield (
            f"Test images that look like training images, and may flatter a model trained on those: {count}."
        )
