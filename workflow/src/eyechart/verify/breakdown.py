"""Where the judged classifier, the user's or the recommended one, goes wrong."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eyechart.adapt.robustness import level_rows
from eyechart.degrade.ladder import describe_level
from eyechart.predict.votes import CLEAN_TRAINED, PLAIN, REPAIRED, Votes, load_votes
from eyechart.scores import ABSENT, Truth, gain, score
from eyechart.store import PathLike

AS_GIVEN = "as given"


def breakdown_tables(
    path: PathLike, modes: Sequence[str], truth: Truth, names: pd.Series
) -> dict[str, pd.DataFrame]:
    """Accuracy by level and by mode, for each training.

    For the first training also: each class by level, the confusion, and the images that fail first.
    """
    levels, by_class, totals, failures = [], [], [], []
    for mode in modes:
        trainings = _trainings(load_votes(path, mode))
        first = next(iter(trainings.values()))
        for training, predicted in trainings.items():
            key = {"mode": mode, "training": training}
            totals.append(key | score(predicted, truth) | gain(predicted, first, truth))
            for row in level_rows(predicted, truth):
                levels.append(key | {"strength": describe_level(mode, row["eval_level"])} | row)
        by_class += [{"mode": mode, **row} for row in _class_levels(first, truth)]
        failures.append(_first_failures(first[0], truth, names, mode))
    clean, *_ = _trainings(load_votes(path, "clean")).values()
    return {
        "levels": pd.DataFrame(levels),
        "class_levels": pd.DataFrame(by_class),
        "scores": pd.DataFrame(totals),
        "confusion": _confusion(clean[:1], truth),
        "failures": pd.concat(failures, ignore_index=True),
    }


def as_robustness(levels: pd.DataFrame) -> pd.DataFrame:
    """A trained model's levels as rows of the robustness table."""
    table = levels.drop(columns=["training", "strength"])
    table.insert(1, "train_level", 1)
    return table


def _trainings(variants: dict[str, Votes]) -> dict[str, np.ndarray]:
    """Labels by how the classifier was trained; the last is the one that is judged."""
    if REPAIRED in variants:
        return {name: variants[name].outer[..., 0] for name in (CLEAN_TRAINED, REPAIRED)}
    return {AS_GIVEN: variants[PLAIN].outer[..., 0]}


def _class_levels(predicted: np.ndarray, truth: Truth) -> Iterator[dict[str, Any]]:
    """A rare class can be lost altogether while the accuracy over all images hardly moves."""
    for label in np.unique(truth.flatten(predicted)[1]):
        members = truth.labels == label
        for row in level_rows(predicted[:, members], truth.take(members)):
            yield {"label": truth.classes[label], **row}


def _confusion(predicted: np.ndarray, truth: Truth) -> pd.DataFrame:
    predicted, labels, _ = truth.flatten(predicted)
    counts = np.bincount(labels * len(truth.classes) + predicted, minlength=len(truth.classes) ** 2)
    cells = pd.MultiIndex.from_product([truth.classes] * 2, names=["label", "predicted"])
    return pd.DataFrame({"images": counts}, index=cells).reset_index()


def _first_failures(predicted: np.ndarray, truth: Truth, names: pd.Series, mode: str) -> pd.DataFrame:
    """Each image's first wrong level. Those that are wrong from the start count under `clean` alone."""
    wrong = (predicted != truth.labels[:, None]) & (predicted != ABSENT)
    rows = np.flatnonzero(wrong.any(axis=1) & ((mode == "clean") | ~wrong[:, 0]))
    level, classes = wrong[rows].argmax(axis=1), np.array(truth.classes)
    table = pd.DataFrame(
        {
            "mode": mode,
            "level": level + 1,
            "path": names.to_numpy()[rows],
            "label": classes[truth.labels[rows]],
            "predicted": classes[predicted[rows, level]],
            "wrong_levels": wrong[rows].sum(axis=1),
        }
    )
    return table.sort_values(["level", "wrong_levels"], ascending=[True, False], kind="stable")
