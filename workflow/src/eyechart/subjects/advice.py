"""Signs that a trained subject's input is not prepared as it was in training."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from eyechart.backends.normalisation import RANGES, Normalisation
from eyechart.core.pixels import with_channels
from eyechart.core.predictions import ABSENT, CLEAN, Predictions
from eyechart.core.scores import gain, merit
from eyechart.core.truth import Truth
from eyechart.degrade.pictures import Pictures
from eyechart.subjects.answers import Recorder
from eyechart.subjects.card import Card
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.stream import BATCH
from eyechart.subjects.subject import Subject

SAMPLE = 64  # Other normalisations are tried on about this many images.
# They are tried only below these accuracies: the first if no input range was stated, the second if one was.
SUSPECT_IF_UNSTATED, SUSPECT_IF_STATED = 0.9, 0.5


def advice(
    card: Card, subject: Callable[[], Subject], clean: Predictions, truth: Truth, pictures: Pictures
) -> Iterator[str]:
    """Yield sentences for the user. The subject is opened only if there is something to try."""
    labels = clean.labels[0, :, 0]
    rows = np.flatnonzero(labels != ABSENT)
    constant = len(rows) > 1 and len(set(labels[rows])) == 1
    if constant:
        yield f"Every answer to a clean image is {clean.names[labels[rows[0]]]}."
    if card.normalisation is None or not pictures.facts.classes:
        return
    limit = SUSPECT_IF_UNSTATED if card.normalisation == Normalisation() else SUSPECT_IF_STATED
    if not constant and merit(clean.labels, truth) >= limit:
        return
    rows = rows[:: -(-len(rows) // SAMPLE)]  # Rows are in the order of their digests, which is random.
    batch = np.stack([replace(pictures, frame=card.frame).original(row) for row in rows.tolist()])
    opened, batch, truth = subject(), with_channels(batch, colour=True), truth.take(rows)
    parts, tried = np.split(batch, range(BATCH, len(batch), BATCH)), {}
    meaning = Meaning.of(card, pictures.facts, pictures.settings.positive)
    for words, normalisation in _other_normalisations(card.normalisation, pictures.facts.colour).items():
        recorder = Recorder(card.name)
        with suppress(ValueError):  # The subject overflows on this range, or has too few channels for it.
            answers = [recorder(opened.answer(part, normalisation), len(part)) for part in parts]
            ranking = meaning({CLEAN: np.concatenate(answers)}, recorder.words)[CLEAN]
            tried[words, normalisation] = ranking.votes[:, None]
    gains = {key: gain(predicted, labels[rows, None], truth) for key, predicted in tried.items()}
    if better := [key for key in gains if gains[key]["gain_low"] > 0]:
        words, normalisation = best = max(better, key=lambda key: gains[key]["gain"])
        before, after = (merit(each, truth) for each in (labels[rows, None], tried[best]))
        yield (
            f"With {words} it gets {after:.0%} of {len(rows)} clean images right, against {before:.0%} now. "
            f"If that is how it was trained, add to a config: model: {_as_yaml(normalisation)}"
        )


def _other_normalisations(used: Normalisation, colour: bool) -> dict[str, Normalisation]:
    others = {f"the input range {name}": replace(each, bgr=used.bgr) for name, each in RANGES.items()}
    if colour:
        others[f"its channels in the order {'RGB' if used.bgr else 'BGR'}"] = replace(used, bgr=not used.bgr)
    return {words: normalisation for words, normalisation in others.items() if normalisation != used}


def _as_yaml(normalisation: Normalisation) -> str:
    mean = ", ".join(f"{value:.6g}" for value in normalisation.mean)
    std = ", ".join(f"{value:.6g}" for value in normalisation.std)
    return f"{{mean: [{mean}], std: [{std}], bgr: {str(normalisation.bgr).lower()}}}"
