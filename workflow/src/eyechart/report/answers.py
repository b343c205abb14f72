"""The answers in plain words. Each sentence names the model that it is about."""

from collections.abc import Iterable, Iterator

from eyechart.analysis.findings import BALANCED, Findings
from eyechart.analysis.results import Results
from eyechart.core.predictions import ALL_LEVELS, CLEAN, UNADAPTED
from eyechart.core.tables import Row
from eyechart.errors import listed
from eyechart.evaluate.breaks import Break
from eyechart.evaluate.losses import FALL, LARGE
from eyechart.evaluate.unattended import GENUINE, LEFT_OUT
from eyechart.report import words
from eyechart.report.camera import camera_answers
from eyechart.report.defects import defect_answers, exported, local_model
from eyechart.report.field import field_answers
from eyechart.report.repair import repair_answers
from eyechart.report.words import in_points, points, share
from eyechart.subjects.card import SHIPPED

DEFECTS = "Does it find the defects?"
ACCURACY = "How good is it?"
BASELINE = "Is it worse than the baseline?"
REPAIR = "Did the repair help?"
BREAKS = "Where does it break?"
FIELD = "What happens in the field?"
CAMERA = "Will it hold on my camera?"
SOUND = "Is it sound?"
TRAINING = "Can it be repaired?"
SHIP = "What should I ship?"
UNATTENDED = "How much can run unattended?"


def answers(results: Results) -> dict[str, list[str]]:
    tested = results.tested
    by_question = {
        DEFECTS: defect_answers(results),
        ACCURACY: [each for subject in results.subjects for each in _accuracy(subject)],
        FIELD: field_answers(results),
        BASELINE: [] if results.repair else [each for subject in tested for each in _differences(subject)],
        REPAIR: repair_answers(results),
        BREAKS: [each for subject in tested for each in _breaks(subject)],
        CAMERA: [each for subject in tested for each in camera_answers(subject)],
        SOUND: [
            *(each for subject in tested for each in _soundness(subject)),
            *look_alikes(results),
            *shortcut(results),
        ],
        TRAINING: _trainings(results),
        SHIP: _shipment(results),
        UNATTENDED: _unattended(results),
    }
    return {question: sentences for question, each in by_question.items() if (sentences := list(each))}


def _accuracy(subject: Findings) -> Iterator[str]:
    if clean := subject.clean:
        who = f"{subject.name}, the baseline," if subject.card.baseline else subject.name
        who = f"On images that it has not seen, {who}" if subject.card.is_pipeline else who
        top5 = subject.rows("model_levels", CLEAN)[0].get("top5")
        also = "" if top5 is None else f" The right class is among its top five for {top5:.1%}."
        if f"{clean['accuracy']:.1%}" != f"{clean[BALANCED]:.1%}":
            yield (
                f"{who} has a balanced accuracy of {share(clean)} on clean images, where each class counts "
                f"the same. It gets {clean['accuracy']:.1%} of all of them right.{also}"
            )
        else:
            yield f"{who} gets {share(clean)} of clean images right.{also}"
    for row in subject.rows("corruption_error", "mean"):
        yield (
            f"Under ImageNet-C's corruptions the error of {subject.name} is {share(row, 'error')}. Its mCE "
            f"is {share(row, 'ce')}, which means something only on ImageNet's own images and framing."
        )
    yield from (f"{subject.name}: {each}" for each in subject.card.advice)


def against_baseline(subject: Findings) -> str:
    clean = subject.differences[CLEAN]
    baseline, loss = clean["baseline"], -clean["gain_low"]
    if subject.worse:
        return f"{subject.name} is clearly worse than {baseline} in: {listed(subject.worse)}."
    caveat = f" So few images cannot rule out a loss of {100 * loss:.0f} points." * (loss > LARGE)
    return f"{subject.name} meets every demand against {baseline}.{caveat}"


def _differences(subject: Findings) -> Iterator[str]:
    if subject.differences:
        yield against_baseline(subject)
        changes = (f"{mode} {points(row, words.change_of(row))}" for mode, row in subject.differences.items())
        yield f"The change in points, on average over each mode's degraded levels: {', '.join(changes)}."


def _breaks(subject: Findings) -> Iterator[str]:
    if subject.harm:
        yield f"{subject.name}, from the most harmful degradation to the least:"
    for harm in subject.harm:
        mean = subject.breaks[harm.mode]
        opening = "accuracy falls off at" if mean.falls_off_at else "no clear fall up to"
        sentence = f"{harm.mode}: {opening} {_fall(mean)}."
        if first := subject.first_class(harm.mode):
            sentence += f" The class {first.label} alone falls off at {_fall(first)}."
        elif (early := harm.limit_level + 1) < (mean.falls_off_at or harm.levels + 1):
            sentence += f" A loss of over {100 * FALL:g} points is seen from level {early}, if not clearly."
        yield sentence
    yield from overconfidence(subject)


def headline(subject: Findings) -> Iterator[str]:
    """The worst degradation, the class that any takes away the earliest, and a change that unsettles it."""
    for harm in subject.harm[:1]:
        if harm.loss > 0:
            yield (
                f"What harms {subject.name} most is {harm.mode}: it costs {in_points(harm.loss)} on "
                f"average, and at {harm.last} its balanced accuracy is {harm.last_accuracy:.1%}."
            )
        else:
            yield f"No degradation costs {subject.name} anything on average."
    early = filter(None, (subject.first_class(harm.mode) for harm in subject.harm))
    if first := min(early, key=lambda each: each.level, default=None):
        yield f"Under {first.mode}, the class {first.label} alone falls off at {_fall(first)}."
    if row := subject.weakness:
        change = words.CHANGES[row["relation"]].capitalize()
        yield f"{change} alters {share(row, 'rate')} of the answers of {subject.name}."


def shortcut(results: Results) -> Iterator[str]:
    """Answer whether the files' sizes and overall colours give the class away."""
    if not (best := max(results.rows("shortcut"), key=lambda row: row[BALANCED], default=None)):
        return
    score, chance = f"By {best['sees']} alone, a classifier gets {share(best)}", f"{best['chance']:.1%}"
    if best[f"{BALANCED}_low"] <= best["chance"] + FALL:
        yield f"No shortcut is seen. {score}, which is not clearly more than the {chance} of guessing."
    else:
        yield (
            f"There may be a shortcut. {score}, where guessing gets {chance}. If that should not tell the "
            "classes apart, it comes from how the images were taken, and a model may have learnt it."
        )


def overconfidence(subject: Findings) -> Iterator[str]:
    if row := subject.overconfidence:
        yield (
            f"{subject.name} stays sure while it goes wrong: at {row['mode']} level {row['eval_level']} "
            f"({row['strength']}) its mean confidence is {row['confidence']:.0%}, and its balanced "
            f"accuracy {row[BALANCED]:.0%}."
        )


def _fall(at: Break) -> str:
    return f"level {at.level} ({at.strength}), from {at.original_accuracy:.1%} to {at.accuracy:.1%}"


def _soundness(subject: Findings) -> Iterator[str]:
    for row in subject.verdicts if subject.settings.verify.blocks_show_class else ():
        note = f", worst for {row['weakest']}" if row["verdict"] == "violated" and row["weakest"] else ""
        yield f"For {subject.name}, {words.CLAIMS[row['relation']]}: {row['verdict']}{note}."
    if (worst := subject.least_invariant) and worst["violations"]:
        yield (
            f"Of the changes that should not matter, {words.CHANGES[worst['relation']]} alters the most "
            f"answers of {subject.name}: {share(worst, 'rate')}."
        )
    elif worst:
        yield f"No flip or shift that was tried alters an answer of {subject.name}."


def look_alikes(results: Results) -> Iterator[str]:
    if inflated := {row["look_alikes"]: row[BALANCED] for row in results.rows("inflation")}:
        yield (
            "Images that look alike were never trained on and scored at once. Split apart, they would "
            "change a score on clean images by "
            f"{100 * (inflated['split apart'] - inflated['kept together']):+.1f} points."
        )
    if not results.first.card.is_pipeline and (count := results.facts.test_look_alikes):
        yield f"Test images that look like training images, and may flatter the model: {count}."


def _trainings(results: Results) -> Iterator[str]:
    if rows := [row for row in results.first.rows("repairs") if row["rectifier"] == "tuned"]:
        changed = any(row["changed"] for row in rows)
        outcome = f", in points: {_by_mode(rows)}" if changed else ": no evidence that it helps"
        yield f"Letting the parts of an image overrule {results.first.name}{outcome}."
    rectified = results.recommendation and results.recommendation.rectifier
    overruling = "and letting parts overrule gain" if rectified else "gains"
    steps = {
        UNADAPTED: f"{SHIPPED} was trained on degraded copies too. Against clean images alone, that gains",
        ALL_LEVELS: f"On top of that, adapting to the degradation {overruling}",
    }
    degraded = [row for row in results.rows("model_scores") if row["mode"] != CLEAN and results.has_simpler]
    for training, opening in steps.items():
        rows = [row for row in degraded if row["training"] == training]
        gains = ", ".join(f"{row['mode']} {round(100 * row['step_gain'], 1) + 0.0:+.1f}" for row in rows)
        if any(row["step_gain"] for row in rows):
            yield f"{opening}, in points: {gains}."
        elif rows:
            yield f"{opening} nothing."


def _by_mode(rows: Iterable[Row]) -> str:
    return ", ".join(f"{row['mode']} {points(row)}" for row in rows)


def _shipment(results: Results) -> Iterator[str]:
    if not (choice := results.recommendation):
        return
    is_reported = results.first.card.is_pipeline
    if is_reported and results.check.failures:
        yield f"Nothing yet: {SHIPPED} fails the check."
    classifier = words.CLASSIFIERS.get(choice.classifier, f"your classifier {choice.classifier}")
    feature = words.feature_words(choice.feature, results.settings)
    sentence = f"{SHIPPED} uses {classifier} on {feature}."
    if choice.adaptation:
        sentence += f" It adapts to the {listed(choice.adaptation.measures)} that it measures in a picture."
    sentence += " The parts of an image may overrule the whole." * bool(choice.rectifier)
    yield from local_model(choice, feature) if choice.local else [sentence]
    yield exported(choice)
    if not is_reported:
        scores = ", ".join(f"{mode} {share(score)}" for mode, score in choice.scores.items())
        yield f"Its balanced accuracy on images that it has not seen, over all levels: {scores}."


def _unattended(results: Results) -> Iterator[str]:
    for row in results.rows("unattended"):
        aim = f"At most {100 * row['target']:g}% {row['kind']}"
        if row["threshold"] is not None:
            yield (
                f"{aim}: accept scores of {row['threshold']:g} and over, unless unknown. That decides "
                f"{share(row, 'decided')} of the images, with {share(row, 'error')} {row['kind']}."
            )
        elif needed := row["sources_needed"]:
            yield f"{aim}: the data is too small to show it. That takes {needed:,.0f} distinct parts."
        else:
            yield f"{aim}: no threshold on the score is shown to reach it."
    if unknowns := results.rows("unknowns"):
        rates = [row["unknown"] for row in unknowns if row["pictures"] == LEFT_OUT]
        flagged = " to ".join(dict.fromkeys(f"{end(rates):.0%}" for end in (min, max) if rates))
        yield genuine_unknowns(
            unknowns
        ) + f" Of a class that is left out of training it flags {flagged}." * bool(rates)


def genuine_unknowns(unknowns: Iterable[Row]) -> str:
    by_class = {row["label"]: row for row in unknowns if row["pictures"] == GENUINE}
    overall, most = by_class.pop(""), max(by_class.values(), key=lambda row: row["unknown"])
    worst = f", and most often {most['label']}: {share(most, 'unknown')}" * (most["unknown"] > 0)
    return f"{SHIPPED} calls {share(overall, 'unknown')} of genuine images unknown{worst}."
