"""These tables show where a subject goes wrong: by level, by class and by image."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eyechart.core.predictions import ABSENT, CLEAN, ByMode, ByTraining, Predictions
from eyechart.core.scores import accuracy, defect_scores, gain, score
from eyechart.core.tables import Row, Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import Degradation
from eyechart.evaluate.levels import level_rows, score_columns
from eyechart.evaluate.losses import class_changes, falls_off_at
from eyechart.settings.sections import Settings

FULL_CONFUSION = 50  # With more classes than this, the confusion table leaves out its empty cells.


@dataclass(frozen=True)
class Break:
    """The level at which an accuracy falls off in one mode, or else the last level."""

    mode: str
    label: str | None  # The class, or None for the mean of all.
    falls_off_at: int | None
    level: int
    strength: str
    original_accuracy: float
    accuracy: float


def level_tables(trainings: ByTraining, truth: Truth, settings: Settings) -> Tables:
    """Tabulate the accuracy by level and by mode, for each training.

    `gain` is measured against the simplest training, and `step_gain` against the previous one.
    """
    parts = []
    for mode in settings.modes:
        labels = [by_mode[mode].labels for by_mode in trainings.values()]
        for place, (training, by_mode) in enumerate(trainings.items()):
            step = gain(labels[place], labels[max(place - 1, 0)], truth)
            totals = score(labels[place], truth) | gain(labels[place], labels[0], truth)
            totals |= {f"step_{column}": value for column, value in step.items()}
            levels = subject_levels(by_mode[mode], truth, degradation_of(mode, settings))
            tables = {"model_levels": list(levels), "model_scores": [totals]}
            parts.append(keyed(tables, mode=mode, training=training))
    return stacked(parts)


def class_tables(predictions: ByMode, truth: Truth, names: np.ndarray, settings: Settings) -> Tables:
    """Tabulate each class by level, the images that fail first, and the confusion on clean images."""
    parts = []
    for mode in settings.modes:
        labels = predictions[mode].labels
        failures = first_failures(labels[0] != truth.labels[:, None], predictions[mode], truth, names)
        tables = {"model_class_levels": class_levels(labels, truth), "model_failures": failures}
        parts.append(keyed(tables, mode=mode))
    return stacked(parts) | {"model_confusion": _confusion(predictions[CLEAN], truth)}


def first_failures(wrong: np.ndarray, answers: Predictions, truth: Truth, names: np.ndarray) -> pd.DataFrame:
    """Find each image's first `wrong` level. An image that is wrong at level 1 counts only under `clean`.

    Within a level the surest mistakes come first, as those are the likeliest to be wrong labels.
    """
    predicted = answers.labels[0]
    wrong = wrong & (predicted != ABSENT)
    rows = np.flatnonzero(wrong.any(axis=1) & ((wrong.shape[1] == 1) | ~wrong[:, 0]))
    level, classes = wrong[rows].argmax(axis=1), np.array(answers.names)
    columns = {
        "level": level + 1,
        "path": names[rows],
        "label": classes[truth.labels[rows]],
        "predicted": classes[predicted[rows, level]],
        "score": answers.whole()[0].scores[rows, level, 0].astype(float).round(4),
        "wrong_levels": wrong[rows].sum(axis=1),
    }
    order = {"level": True, "score": False, "wrong_levels": False}
    return pd.DataFrame(columns).sort_values(list(order), ascending=list(order.values()), kind="stable")


def find_break(levels: pd.DataFrame, measure: str, degradation: Degradation) -> Break:
    """Find the break in one mode's rows for a class or for the mean. `measure` is the accuracy's column."""
    fall = falls_off_at(levels)
    shown = levels.iloc[fall - 1 if fall else -1]
    level, accuracies = int(shown["eval_level"]), (float(each[measure]) for each in (levels.iloc[0], shown))
    return Break(shown["mode"], shown.get("label"), fall, level, degradation.describe(level), *accuracies)


def confusion_matrix(confusion: pd.DataFrame) -> pd.DataFrame:
    """Pivot one subject's counts to a row per true class. Classes that only the subject knows come last."""
    counts = confusion.pivot(index="label", columns="predicted", values="images")
    return counts.reindex(columns=list(dict.fromkeys([*counts.index, *counts.columns]))).fillna(0).astype(int)


def subject_levels(answers: Predictions, truth: Truth, degradation: Degradation) -> Iterator[Row]:
    for index, row in enumerate(level_rows(answers.labels, truth)):
        scores = score_columns(answers.whole([index]), truth)
        scores |= {} if truth.good is None else defect_scores(answers.labels[..., [index]], truth)
        yield {"strength": degradation.describe(index + 1), **row, **scores}


def class_levels(predicted: np.ndarray, truth: Truth) -> pd.DataFrame:
    """Score each class by level, since one of many can be lost while their mean hardly moves."""
    table, intervals = class_changes(predicted, predicted[..., :1], truth), []
    for label in np.unique(truth.flatten(predicted)[1]):
        members = np.flatnonzero(truth.labels == label)
        of_class = truth.take(members)
        levels = np.split(predicted[:, members], predicted.shape[-1], axis=-1)
        intervals += [accuracy(level, of_class) | gain(level, levels[0], of_class) for level in levels]
    table.insert(3, "right", (table["images"] * table["accuracy"]).round(2))
    return table.assign(**pd.DataFrame(intervals))


def _confusion(clean: Predictions, truth: Truth) -> pd.DataFrame:
    predicted, labels, _ = truth.flatten(clean.labels[:1])
    counts = pd.DataFrame({"label": labels, "predicted": predicted}).value_counts().sort_index()
    if len(truth.classes) <= FULL_CONFUSION:
        cells = pd.MultiIndex.from_product([range(len(truth.classes))] * 2, names=counts.index.names)
        counts = counts.reindex(cells.union(counts.index), fill_value=0)
    table, names = counts.reset_index(name="images"), np.array(clean.names)
    return table.assign(label=names[table["label"]], predicted=names[table["predicted"]])
