"""Where a subject goes wrong: by level, by class and by image."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eyechart.core.predictions import ABSENT, CLEAN, ByTraining, Predictions
from eyechart.core.scores import accuracy, gain, score
from eyechart.core.settings import Settings
from eyechart.core.tables import Row, Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import Degradation
from eyechart.evaluate.levels import level_rows, score_columns
from eyechart.evaluate.losses import class_changes, falls_off_at

FULL_CONFUSION = 50  # With more classes than this, the confusion table leaves out its empty cells.


def break_tables(trainings: ByTraining, truth: Truth, names: np.ndarray, settings: Settings) -> Tables:
    """Accuracy by level and by mode, for each training.

    `gain` is over the first training, and `step_gain` over the one before. For the last, which is the subject
    as it is used, also: each class by level, the confusion, and the images that fail first.
    """
    (*_, used), parts = trainings.values(), []
    for mode in settings.modes:
        labels = [by_mode[mode].labels for by_mode in trainings.values()]
        for place, (training, by_mode) in enumerate(trainings.items()):
            step = gain(labels[place], labels[max(place - 1, 0)], truth)
            totals = score(labels[place], truth) | gain(labels[place], labels[0], truth)
            totals |= {f"step_{column}": value for column, value in step.items()}
            found = {
                "model_levels": list(judged_levels(by_mode[mode], truth, degradation_of(mode, settings))),
                "model_scores": [totals],
            }
            parts.append(keyed(found, mode=mode, training=training))
        wrong = used[mode].labels[0] != truth.labels[:, None]
        details = {
            "model_class_levels": class_levels(used[mode].labels, truth),
            "model_failures": first_failures(wrong, used[mode], truth, names),
        }
        parts.append(keyed(details, mode=mode))
    return stacked(parts) | {"model_confusion": _confusion(used[CLEAN], truth)}


def first_failures(wrong: np.ndarray, found: Predictions, truth: Truth, names: np.ndarray) -> pd.DataFrame:
    """Each image's first level that is `wrong`. Those wrong from the start count under `clean` alone."""
    predicted = found.labels[0]
    wrong = wrong & (predicted != ABSENT)
    rows = np.flatnonzero(wrong.any(axis=1) & ((wrong.shape[1] == 1) | ~wrong[:, 0]))
    level, classes = wrong[rows].argmax(axis=1), np.array(found.names)
    table = pd.DataFrame(
        {
            "level": level + 1,
            "path": names[rows],
            "label": classes[truth.labels[rows]],
            "predicted": classes[predicted[rows, level]],
            "wrong_levels": wrong[rows].sum(axis=1),
        }
    )
    return table.sort_values(["level", "wrong_levels"], ascending=[True, False], kind="stable")


def find_breaks(levels: pd.DataFrame, column: str, settings: Settings) -> Iterator[Row]:
    """By model, mode and `column`: the level at which the balanced accuracy falls off, or else the last."""
    measure = "accuracy" if column == "label" else "balanced_accuracy"
    for (model, mode, key), rows in levels[levels["mode"] != CLEAN].groupby(
        ["model", "mode", column], sort=False
    ):
        fall = falls_off_at(rows)
        shown = rows.iloc[fall - 1 if fall else -1]
        yield {
            "model": model,
            "mode": mode,
            column: key,
            "falls_off_at": fall,
            "level": int(shown["eval_level"]),
            "strength": degradation_of(mode, settings).describe(int(shown["eval_level"])),
            "original_accuracy": rows[measure].iloc[0],
            "accuracy": shown[measure],
        }


def confusion_matrix(confusion: pd.DataFrame) -> pd.DataFrame:
    """One subject's counts, with a row for each true class. Classes that only it knows come last."""
    counts = confusion.pivot(index="label", columns="predicted", values="images")
    return counts.reindex(columns=list(dict.fromkeys([*counts.index, *counts.columns]))).fillna(0).astype(int)


def judged_levels(found: Predictions, truth: Truth, degradation: Degradation) -> Iterator[Row]:
    for index, row in enumerate(level_rows(found.labels, truth)):
        scores = score_columns(found[:, :, [index], 0], truth)
        yield {"strength": degradation.describe(index + 1), **row, **scores}


def class_levels(predicted: np.ndarray, truth: Truth) -> pd.DataFrame:
    """Each class by level. One of many can be lost altogether while their mean hardly moves."""
    table, intervals = class_changes(predicted, predicted[..., :1], truth), []
    for label in np.unique(truth.flatten(predicted)[1]):
        members = np.flatnonzero(truth.labels == label)
        own, levels = truth.take(members), np.split(predicted[:, members], predicted.shape[-1], axis=-1)
        intervals += [accuracy(level, own) | gain(level, levels[0], own) for level in levels]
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
