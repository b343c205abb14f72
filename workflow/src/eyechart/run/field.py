"""This stage shows a subject the field's pictures, and the lab's images degraded to match them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN, FIELD
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.degrade.chains import Mixture
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.evaluate.field import field_tables, picture_table
from eyechart.evaluate.field_trial import Answers, FieldTrial
from eyechart.field.reading import Reading
from eyechart.images import load_in
from eyechart.subjects.classes import known_as
from eyechart.subjects.tested import Tested
from eyechart.subjects.trials import tried_images

CAUSES = {
    "blur": ("blur", "defocus"),
    "motion": ("motion",),
    "dark": ("dark", "dim"),
    "glare": ("glare",),
    "noise": ("noise",),
    "jpeg": ("jpeg",),
}


def examine_field(
    subjects: Sequence[Tested], reading: Reading, manifest: pd.DataFrame, pictures: Pictures
) -> Tables:
    trials = [(each.card, field_trial(each, reading, manifest, pictures)) for each in subjects]
    baseline = next((trial for card, trial in trials if card.baseline), None)
    parts = (
        keyed(field_tables(reading, trial, None if card.baseline else baseline), model=card.name)
        for card, trial in trials
    )
    return stacked(parts) | {"field_pictures": picture_table(reading)}


def field_trial(
    subject: Tested,
    reading: Reading,
    manifest: pd.DataFrame,
    pictures: Pictures,
    causes: Mapping[str, tuple[str, ...]] = CAUSES,
) -> FieldTrial:
    trials = subject.trials
    assert trials
    if reading.resized != 1 and subject.card.frame.framing == "crop":
        raise InputError(
            f"the field's files are {1 / reading.resized:.2g} times the size of your images, so the crop of "
            f"{subject.card.title} would show another view. Resize or cut them to match."
        )
    asked, mixture = tried_images(manifest, pictures.settings.seed), reading.mixture()
    rows, labels = np.flatnonzero(asked), manifest["label"].to_numpy(object)
    clean, matched = (Answers.of(subject.predictions[mode].whole(-1)[0, rows]) for mode in (CLEAN, FIELD))

    def under(other: Mixture) -> Answers:
        if other == mixture:
            return matched
        return Answers.of(trials.under(other, asked)[rows]) if any(chain for chain, _ in other) else clean

    field = trials.on(
        lambda row: load_in(reading.pictures[row].path, pictures.facts.window), len(reading.pictures)
    )
    mended = {cause: _without(steps, mixture) for cause, steps in causes.items()}
    return FieldTrial(
        labels[rows] if pictures.facts.classes else clean.labels,
        bool(pictures.facts.classes),
        manifest["source"].to_numpy()[rows],
        clean,
        matched,
        (under(reading.mixture("milder")), under(reading.mixture("harsher"))),
        {cause: under(each) for cause, each in mended.items() if each != mixture},
        Answers.of(field),
        _as_classes([each.label for each in reading.pictures], field.names),
    )


def _as_classes(labels: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """Folders may be days or cameras. They are classes if the subject knows those of half the pictures."""
    known = known_as(sorted(set(labels) - {""}), names)
    are_classes = 2 * sum(label in known for label in labels) >= len(labels)
    return np.array([known.get(label, label) if are_classes else "" for label in labels], object)


def _without(steps: tuple[str, ...], mixture: Mixture) -> Mixture:
    """A noise of 0 stays, as it is no fault."""
    return [
        ({name: value for name, value in chain.items() if name not in steps or not value}, share)
        for chain, share in mixture
    ]
