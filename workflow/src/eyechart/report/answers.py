"""The answers in plain words, for the terminal and the top of the report."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eyechart.predict.votes import REPAIRED

Row = Mapping[str, Any]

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
        "Where does it break?": _breaks(summary),
        "Is it sound?": _soundness(summary),
        "Can it be repaired?": _repairs(summary),
        "What should I ship?": _shipment(summary),
    }
    return {question: sentences for question, each in found.items() if (sentences := list(each))}


def share(row: Row, key: str = "accuracy") -> str:
    return f"{row[key]:.1%} ({row[f'{key}_low']:.1%} to {row[f'{key}_high']:.1%})"


def points(row: Row) -> str:
    gain, low, high = (round(100 * row[key], 1) + 0.0 for key in ("gain", "gain_low", "gain_high"))
    return f"{gain:+.1f} ({low:+.1f} to {high:+.1f})"


def _breaks(summary: Row) -> Iterator[str]:
    if not summary["scores"]:
        return
    who = (
        "Your model"
        if summary["judged"] == "model"
        else "Trained on clean images alone, the recommended pipeline"
    )
    yield f"{who} gets {share(summary['scores'][0])} of clean images right."
    for row in summary["breaks"]:
        if row["training"] == REPAIRED:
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


def _fall(row: Row) -> str:
    place = f"level {row['level']} ({row['strength']})"
    return f"{place}, from {row['original_accuracy']:.1%} to {row['accuracy']:.1%}"


def _soundness(summary: Row) -> Iterator[str]:
    for row in (row for row in summary["verdicts"] if row["mode"] == "clean"):
        effect = ""
        if row["effect"] is not None:
            effect = f"effect {row['effect']:.2f} ({row['effect_low']:.2f} to {row['effect_high']:.2f}), "
        note = f", worst for {row['weakest']}" if row["verdict"] == "violated" else ""
        if row["relation"] == "larger_blocks" and row["verdict"] == "inconclusive":
            note = ", which passes"
        yield f"{_CLAIMS[row['relation']]}: {effect}{row['verdict']}{note}."
    if summary["verdicts"]:
        yield "An effect of 0.5 is chance and 1 is perfect. To hold, a relation need only beat chance."
    if rates := summary["invariance"]:
        worst = max(rates, key=lambda row: row["rate"])
        if worst["violations"]:
            name = worst["relation"].replace("_", " ")
            yield f"Of the flips and shifts, {name} changes the most answers: {share(worst, 'rate')}."
        else:
            yield "No flip or shift that was tried changes an answer."


def _repairs(summary: Row) -> Iterator[str]:
    gains = [row for row in summary["scores"] if row["training"] == REPAIRED and row["mode"] != "clean"]
    if gains:
        yield f"Training on degraded copies too, in points of accuracy: {_by_mode(gains)}."
    if not summary["repairs"]:
        return
    first = summary["repairs"][0]
    who = "your model" if first["feature"] == "model" else f"{first['feature']} with {first['classifier']}"
    kinds = {
        ("adaptive", "none"): "Adapting to the degradation",
        ("rectified", "tuned"): "Letting blocks overrule",
    }
    for kind, name in kinds.items():
        rows = [row for row in summary["repairs"] if (row["repair"], row["rectifier"]) == kind]
        if any(row["changed"] for row in rows):
            yield f"{name}, for {who}, in points: {_by_mode(rows)}."
        elif rows:
            yield f"{name}, for {who}: no evidence that it helps, so no label is changed."


def _by_mode(rows: Sequence[Row]) -> str:
    return ", ".join(f"{row['mode']} {points(row)}" for row in rows)


def _shipment(summary: Row) -> Iterator[str]:
    if not (choice := summary["recommended"]):
        return
    parts = [f"{choice['feature']} with {_CLASSIFIERS.get(choice['classifier'], choice['classifier'])}"]
    if choice["adaptation"]:
        parts.append(f"adapted to the measured {' and '.join(choice['adaptation']['measures'])}")
    if choice["rectifier"]:
        parts.append("which its blocks may overrule")
    yield f"model.eyechart: {', '.join(parts)}."
    scores = ", ".join(f"{mode} {share(score)}" for mode, score in choice["scores"].items())
    yield f"On images that played no part in its choice or training, over all levels: {scores}."
    breaks = [row for row in summary["breaks"] if row["training"] == REPAIRED and row["falls_off_at"]]
    if breaks:
        yield f"It still falls off at {', '.join('{mode} level {level}'.format(**row) for row in breaks)}."
