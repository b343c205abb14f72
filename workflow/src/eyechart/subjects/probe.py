"""Whether a subject gives one picture one answer, whenever it is asked and whatever else is in the batch."""

from contextlib import suppress

import numpy as np

from eyechart.core.predictions import ABSENT
from eyechart.errors import InputError, UnsteadyModel
from eyechart.subjects.answers import AnswerKind, Recorder
from eyechart.subjects.subject import Subject

# The changes that rounding explains. A network that is quantised as it runs rounds by the batch.
BETWEEN_CALLS, BETWEEN_BATCHES = 0.01, 0.15
LEAST_RANGE = 0.05  # Scores that lie closer together than this are not held to finer rounding.
REPEATS = 5  # A bare label shows chance only near a boundary, so it is asked for this many times.
ALONE = 16  # This many pictures are also asked about without the others.


def require_steady(subject: Subject, batch: np.ndarray, answers: np.ndarray, record: Recorder) -> None:
    """Raise `UnsteadyModel`, with the likely cause, unless the subject repeats its `answers`."""
    name = subject.card.name
    for _ in range(1 if answers["kind"][0] == AnswerKind.SCORES else REPEATS):
        if _change(answers, record(subject(batch), len(batch))) > BETWEEN_CALLS:
            raise UnsteadyModel(
                f"{name} gives different answers to the same image from one call to the next. The usual "
                "causes are dropout or random augmentation that is left on, as in training mode"
            )
    # Each picture goes in twice, since normalising by the batch often refuses a batch of one.
    alone = []
    for picture in batch[:ALONE]:
        output = subject(np.stack([picture, picture]))
        with suppress(InputError):  # It has divided by the spread of two equal pictures.
            alone.append(record(output, 2)[0])
    change = _change(answers[:ALONE], np.array(alone)) if len(alone) == len(batch[:ALONE]) else np.inf
    if change > BETWEEN_BATCHES:
        raise UnsteadyModel(
            f"the answer of {name} to an image depends on the rest of its batch. The usual causes are batch "
            "normalisation that is left in training mode, or a mean or softmax that is taken across the batch"
        )


def _change(first: np.ndarray, second: np.ndarray) -> float:
    """The share of labels that differ, or the greatest change of a score as a share of the widest lead."""
    if first["kind"][0] == AnswerKind.SCORES:
        before, after = _leads(first, first["best"]), _leads(second, first["best"])
        return float(np.abs(after - before).max() / max(before[:, 1].max(), LEAST_RANGE))
    before, after = first["number"], second["number"]
    if (before % 1).any():
        return float(np.abs(after - before).max() / max(np.ptp(before), LEAST_RANGE))
    return float(np.mean((before != after) | (first["word"] != second["word"])))


def _leads(answers: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """How far each picture's highest score lies above those of its `columns`, as far as they were kept."""
    kept = np.where(answers["best"] == ABSENT, np.nan, answers["scores"])
    same = answers["best"][:, None] == columns[..., None]
    lowest = np.nanmin(kept, axis=1)[:, None, None]
    return kept[:, :1] - np.nanmax(np.where(same, np.fmax(kept[:, None], lowest), lowest), axis=-1)
