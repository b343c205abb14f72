"""What the report says of an inspection: missed defects, false alarms, and where a model points."""

from collections.abc import Iterator

from eyechart.analysis.findings import Findings
from eyechart.analysis.results import Local, Recommendation, Results
from eyechart.report.commands import again
from eyechart.report.contents import EXPORTED
from eyechart.report.words import share
from eyechart.subjects.card import SHIPPED

TEACHERS = {
    "masks": "a small network that has learnt from your masks",
    "labels": "a small network that has learnt from the labels alone",
    "good parts": "its distance to the nearest cell of a good part",
}
EXPORTABLE = "A model on backbones alone (--features hub:ORG/NAME) is, if it is local or linear."


def defect_answers(results: Results) -> Iterator[str]:
    for subject in results.subjects:
        yield from rates(subject)
    if peak := results.peak_on_defect:
        choice = results.recommendation
        who = "it" if choice and choice.local_folds == choice.folds else "the local model of a fold"
        yield (
            f"The map points at the defect, or beside it, in {share(peak, 'share')} of the "
            f"{peak['images']} images with a mask in which {who} finds one."
        )


def rates(subject: Findings) -> Iterator[str]:
    if not (row := subject.inspection):
        return
    kinds = subject.rows("defects")
    passed, images = (sum(kind[key] for kind in kinds) for key in ("passed", "images"))
    if row["missed"] is None:
        yield f"No defect was scored, so nothing shows that {subject.name} finds any."
    else:
        yield f"{subject.name} passes {passed} of {images} defects as good: it misses {share(row, 'missed')}."
    if row["false_alarms"] is not None:
        yield f"{subject.name} raises a false alarm for {share(row, 'false_alarms')} of the good parts."


def defect_steps(subject: Findings, local: Local) -> Iterator[str]:
    row, check = subject.inspection, subject.settings.check
    if not row:
        command = again(subject.settings, "inspection", "--good", local.good)
        yield f"If {local.good} holds the good parts, name it, to see the missed defects.{command}"
    elif row["missed"] and check.missed and row["missed"] > max(check.missed, row["false_alarms"] or 0):
        share = round(min(row["missed"], 0.75 * (check.false_alarms or 1)), 2)
        if share > (row["false_alarms"] or 0):
            command = again(subject.settings, "stricter", config=f"local={{false_alarms: {share}}}")
            yield f"To miss fewer than {row['missed']:.1%}, allow {share:.0%} of false alarms.{command}"


def local_model(choice: Recommendation, feature: str) -> Iterator[str]:
    assert choice.local
    yield (
        f"{SHIPPED} is a local model: it looks at a picture, {choice.frame}, in cells, and judges it by the "
        f"worst. It describes each cell by {feature}, and scores it by {TEACHERS[choice.local.teacher]}. "
        f"The class without defects is {choice.local.good}."
    )
    if not choice.local.is_calibrated:
        yield (
            "With so few defects to learn from, its threshold comes from held-out good parts, and its score "
            "only says how far a picture lies from that."
        )


def exported(choice: Recommendation) -> str:
    if choice.not_exported:
        return f"It is not written as {EXPORTED}, since {choice.not_exported}. {EXPORTABLE}"
    return f"{EXPORTED} is the same model for onnxruntime, which needs no Python."
