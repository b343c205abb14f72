"""The answers in plain words. Each sentence names the model that it is about."""

from collections.abc import Iterator, Sequence

from eyechart.core.predictions import CLEAN, REPAIRED, UNADAPTED
from eyechart.evaluate.differences import ALL_MODES
from eyechart.evaluate.losses import FALL, LARGE
from eyechart.evaluate.support import RANKED
from eyechart.evaluate.unattended import GENUINE, LEFT_OUT
from eyechart.report import words
from eyechart.report.views import SHIPPED, View, tested, views
from eyechart.report.words import BALANCED, Row, listed, points, share

OVERCONFIDENT = 0.2  # Confidence that lies this far above the accuracy, and further than on clean images.

ACCURACY = "How good is it?"
BASELINE = "Is it worse than the baseline?"
REPAIR = "Did the repair help?"
BREAKS = "Where does it break?"
SOUND = "Is it sound?"
TRAINING = "Can it be repaired?"
SHIP = "What should I ship?"
UNATTENDED = "How much can run unattended?"


def answers(summary: Row) -> dict[str, list[str]]:
    own = tested(summary)
    found = {
        ACCURACY: [each for view in views(summary) for each in _accuracy(view)],
        BASELINE: [] if summary["repair"] else [each for view in own for each in _differences(view)],
        REPAIR: _repair(summary) if summary["repair"] else [],
        BREAKS: [each for view in own for each in _breaks(view)],
        SOUND: [*(each for view in own for each in _soundness(view)), *_look_alikes(summary)],
        TRAINING: _trainings(summary),
        SHIP: _shipment(summary),
        UNATTENDED: _unattended(summary),
    }
    return {question: sentences for question, each in found.items() if (sentences := list(each))}


def _accuracy(view: View) -> Iterator[str]:
    for clean in view["clean"]:
        who = f"{view.name}, the baseline," if view.card["baseline"] else view.name
        who = who if view.summary["models"] else f"On images that it has not seen, {who}"
        top5 = view["levels"][0].get("top5")
        also = "" if top5 is None else f" The right class is among its top five for {top5:.1%}."
        if f"{clean['accuracy']:.1%}" != f"{clean[BALANCED]:.1%}":
            yield (
                f"{who} has a balanced accuracy of {share(clean)} on clean images, where each class counts "
                f"the same. It gets {clean['accuracy']:.1%} of all of them right.{also}"
            )
        else:
            yield f"{who} gets {share(clean)} of clean images right.{also}"
        for row in (row for row in view["corruption_error"] if row["mode"] == "mean"):
            yield (
                f"Under ImageNet-C's corruptions the error of {view.name} is {share(row, 'error')}. Its mCE "
                f"is {share(row, 'ce')}, which means something only on ImageNet's own images and framing."
            )
    yield from (f"{view.name}: {each}" for each in view.card["advice"])


def _differences(view: View) -> Iterator[str]:
    if rows := view["differences"]:
        baseline = rows[0]["baseline"]
        if view.worse:
            yield f"{view.name} is clearly worse than {baseline} in: {listed(view.worse)}."
        else:
            doubt = -rows[0]["gain_low"]
            caveat = f" So few images cannot rule out a loss of {100 * doubt:.0f} points." * (doubt > LARGE)
            yield f"{view.name} meets every demand against {baseline}.{caveat}"
        yield f"The change in points, over all levels with the clean one: {_by_mode(rows)}."


def _repair(summary: Row) -> Iterator[str]:
    (repaired, original), repair = views(summary), summary["repair"]
    if all(route["treatment"] == "original" for route in repair["routes"]):
        yield f"No level was shown to gain, so {repaired.name} answers as {original.name} does."
        return
    measure = (
        "balanced accuracy" if summary["clean"] else f"agreement with the clean answers of {original.name}"
    )
    whole = repair["won_back"][ALL_MODES]
    regained = "" if whole["share"] is None else f" That wins back {whole['share']:.0%} of the loss."
    yield (
        f"On degraded pictures, {repaired.name} takes the {measure} from {whole['before']:.1%} to "
        f"{whole['after']:.1%}.{regained} The degradations are simulated, so real ones may gain less."
    )
    gains = (f"{row['mode']} {points(row, 'degraded_gain')}" for row in repaired["differences"][1:])
    yield f"The gains in points: {', '.join(gains)}."


def _breaks(view: View) -> Iterator[str]:
    if view["harm"]:
        yield f"{view.name}, from the most harmful degradation to the least:"
    for harm in view["harm"]:
        mode, row = harm["mode"], view.row("breaks", harm["mode"])
        sentence = (
            f"{mode}: {'accuracy falls off at' if row['falls_off_at'] else 'no clear fall up to'} "
            f"{_fall(row)}."
        )
        if first := view.first_class(mode):
            sentence += f" The class {first['label']} alone falls off at {_fall(first)}."
        elif (early := harm["limit_level"] + 1) < (row["falls_off_at"] or harm["levels"] + 1):
            sentence += f" A loss of over {100 * FALL:g} points is seen from level {early}, if not clearly."
        yield sentence
    yield from overconfidence(view)


def overconfidence(view: View) -> Iterator[str]:
    """The level at which confidence most clearly fails to follow a fall in accuracy."""
    gaps = [
        (row["confidence"] - row["accuracy_high"], row)
        for row in view["levels"]
        if row.get("confidence") is not None
    ]
    fallen = [
        (gap, row) for gap, row in gaps if row["gain_high"] < 0 and gap > max(OVERCONFIDENT, gaps[0][0])
    ]
    if fallen:
        _, row = max(fallen, key=lambda pair: pair[0])
        yield (
            f"{view.name} stays sure while it goes wrong: at {row['mode']} level {row['eval_level']} "
            f"({row['strength']}) its mean confidence is {row['confidence']:.0%}, and "
            f"{row['accuracy']:.0%} of its answers are right."
        )


def _fall(row: Row) -> str:
    return (
        f"level {row['level']} ({row['strength']}), from {row['original_accuracy']:.1%} to "
        f"{row['accuracy']:.1%}"
    )


def _soundness(view: View) -> Iterator[str]:
    verdicts = [row for row in view["verdicts"] if row["mode"] == CLEAN and row["relation"] in RANKED]
    if verdicts and view.summary["config"]["verify"]["blocks_show_class"]:
        for row in verdicts:
            note = f", worst for {row['weakest']}" if row["verdict"] == "violated" and row["weakest"] else ""
            yield f"For {view.name}, {words.CLAIMS[row['relation']]}: {row['verdict']}{note}."
    if rates := view["invariance"]:
        worst = max(rates, key=lambda row: row["rate"])
        if worst["violations"]:
            yield (
                f"Of the changes that should not matter, {words.CHANGES[worst['relation']]} alters the most "
                f"answers of {view.name}: {share(worst, 'rate')}."
            )
        else:
            yield f"No flip or shift that was tried alters an answer of {view.name}."


def _look_alikes(summary: Row) -> Iterator[str]:
    if inflated := summary["inflated"]:
        by_source, by_image = (row[BALANCED] for row in inflated)
        yield (
            "Images that look alike were never trained on and scored at once. Split apart, they would take a "
            f"simpler classifier from {by_source:.1%} to {by_image:.1%} on clean images."
        )
    if summary["models"] and (count := summary["data"]["test_look_alikes"]):
        yield (
            f"Test images that look like training images, and may flatter a model trained on those: {count}."
        )


def _trainings(summary: Row) -> Iterator[str]:
    if rows := [row for row in summary["repairs"] if row["rectifier"] == "tuned"]:
        outcome = (
            f", in points: {_by_mode(rows)}"
            if any(row["changed"] for row in rows)
            else ": no evidence that it helps"
        )
        yield f"Letting the parts of an image overrule {rows[0]['model']}{outcome}."
    overruling = (
        "and letting parts overrule gain" if (summary["recommended"] or {}).get("rectifier") else "gains"
    )
    steps = {
        UNADAPTED: f"{SHIPPED} was trained on degraded copies too. Against clean images alone, that gains",
        REPAIRED: f"On top of that, adapting to the degradation {overruling}",
    }
    for training, opening in steps.items():
        rows = [row for row in summary["scores"] if row["training"] == training and row["mode"] != CLEAN]
        if rows:
            gains = ", ".join(f"{row['mode']} {round(100 * row['step_gain'], 1) + 0.0:+.1f}" for row in rows)
            yield (
                f"{opening}, in points: {gains}."
                if any(row["step_gain"] for row in rows)
                else f"{opening} nothing."
            )


def _by_mode(rows: Sequence[Row]) -> str:
    return ", ".join(f"{row['mode']} {points(row)}" for row in rows)


def _shipment(summary: Row) -> Iterator[str]:
    if not (choice := summary["recommended"]):
        return
    if not summary["models"] and summary["check"]["failures"]:
        yield f"Nothing yet: {SHIPPED} is the best that was found, and it fails the check."
    classifier = words.CLASSIFIERS.get(choice["classifier"], f"your classifier {choice['classifier']}")
    sentence = f"{SHIPPED} uses {classifier} on {words.feature_words(choice['feature'], summary['config'])}."
    if choice["adaptation"]:
        sentence += (
            f" It adapts to the {listed(choice['adaptation']['measures'])} that it measures in a picture."
        )
    yield sentence + " The parts of an image may overrule the whole." * bool(choice["rectifier"])
    if summary["models"]:  # Otherwise the whole report is about it.
        scores = ", ".join(f"{mode} {share(score)}" for mode, score in choice["scores"].items())
        yield f"Its balanced accuracy on images that it has not seen, over all levels: {scores}."


def _unattended(summary: Row) -> Iterator[str]:
    for row in summary["unattended"]:
        aim = f"At most {100 * row['target']:g}% {row['kind']}"
        if row["threshold"] is not None:
            yield (
                f"{aim}: accept scores of {row['threshold']:g} and over, unless unknown. That decides "
                f"{share(row, 'decided')} of the images, with {share(row, 'error')} {row['kind']}."
            )
        elif row["sources_needed"]:
            needed = f"{row['sources_needed']:,.0f} distinct parts"
            yield f"{aim}: the data is too small to show it. That takes {needed}."
        else:
            yield f"{aim}: no threshold on the score is shown to reach it."
    if unknowns := summary["unknowns"]:
        rates = [row["unknown"] for row in unknowns if row["pictures"] == LEFT_OUT]
        flagged = " to ".join(dict.fromkeys([f"{min(rates):.0%}", f"{max(rates):.0%}"]))
        yield f"{genuine_unknowns(unknowns)} Of a class that is left out of training it flags {flagged}."


def genuine_unknowns(unknowns: Sequence[Row]) -> str:
    overall, *by_class = (row for row in unknowns if row["pictures"] == GENUINE)
    most = max(by_class, key=lambda row: row["unknown"])
    worst = f", and most often {most['label']}: {share(most, 'unknown')}" * (most["unknown"] > 0)
    return f"{SHIPPED} calls {share(overall, 'unknown')} of genuine images unknown{worst}."
