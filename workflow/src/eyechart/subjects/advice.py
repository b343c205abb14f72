"""Signs that a trained subject is not being fed as it was trained."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from eyechart.backends.normalisation import RANGES, Normalisation
from eyechart.core.pixels import with_channels
from eyechart.core.predictions import ABSENT, Predictions
from eyechart.core.scores import gain, merit
from eyechart.core.truth import Truth
from eyechart.degrade.pictures import Pictures
from eyechart.subjects.answers import Recorder
from eyechart.subjects.card import Card
from eyechart.subjects.meaning import Meaning
from eyechart.subjects.stream import BATCH
from eyechart.subjects.subject import Subject

SAMPLE = 64  # Images on which other inputs are tried.
# Below these accuracies that is worth the time: if no input range was stated, and if one was.
DOUBTFUL, POOR = 0.9, 0.5


def advice(
    card: Card, subject: Callable[[], Subject], clean: Predictions, truth: Truth, pictures: Pictures
) -> Iterator[str]:
    """Sentences for the user. The subject is opened only if there is something to try."""
    labels = clean.labels[0, :, 0]
    rows = np.flatnonzero(labels != ABSENT)
    constant = len(rows) > 1 and len(set(labels[rows])) == 1
    if constant:
        yield f"Every answer to a clean image is {clean.names[labels[rows[0]]]}."
    if card.normalisation is None or not pictures.facts.classes:
        return
    if not constant and merit(clean.labels, truth) >= (
        DOUBTFUL if card.normalisation == Normalisation() else POOR
    ):
        return
    rows = rows[:: -(-len(rows) // SAMPLE)]  # Rows are in the order of their digests, which is random.
    batch = np.stack([replace(pictures, frame=card.frame).original(row) for row in rows.tolist()])
    opened, batch, truth = subject(), with_channels(batch, colour=True), truth.take(rows)
    tried = {}
    for words, normalisation in _other_normalisations(
        card.normalisation, grey=not pictures.facts.colour
    ).items():
        recorder, parts = Recorder(card.name), np.split(batch, range(BATCH, len(batch), BATCH))
        try:
            answers = np.concatenate(
                [recorder(opened.answer(part, normalisation), len(part)) for part in parts]
            )
            found = Meaning.of(card, pictures.facts, pictures.settings.positive)(
                {"": answers}, recorder.words
            )[""]
        except ValueError:  # It overflows on this range, or has too few channels for it.
            continue
        tried[words, normalisation] = found.votes[:, None]
    gains = {key: gain(predicted, labels[rows, None], truth) for key, predicted in tried.items()}
    if better := [key for key in gains if gains[key]["gain_low"] > 0]:
        words, normalisation = best = max(better, key=lambda key: gains[key]["gain"])
        before, after = (merit(each, truth) for each in (labels[rows, None], tried[best]))
        yield (
            f"With {words} it gets {after:.0%} of {len(rows)} clean images right, against {before:.0%} now. "
            f"If that is how it was trained, add to a config: model: {_spelt(normalisation)}"
        )


def _other_normalisations(own: Normalisation, grey: bool) -> dict[str, Normalisation]:
    others = {
        f"the input range {name}": replace(normalisation, bgr=own.bgr)
        for name, normalisation in RANGES.items()
    }
    if not grey:
        others[f"its channels in the order {'RGB' if own.bgr else 'BGR'}"] = replace(own, bgr=not own.bgr)
    return {words: normalisation for words, normalisation in others.items() if normalisation != own}


def _spelt(normalisation: Normalisation) -> str:
    mean, std = (
        ", ".join(f"{value:.6g}" for value in values) for values in (normalisation.mean, normalisation.std)
    )
    return f"{{mean: [{mean}], std: [{std}], bgr: {str(normalisation.bgr).lower()}}}"
