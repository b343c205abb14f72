"""A large loss always counts. A smaller one counts only if chance does not explain it."""

import numpy as np
import pandas as pd

from eyechart.core.predictions import ABSENT
from eyechart.core.scores import DIGITS
from eyechart.core.significance import clustered_mcnemar_p
from eyechart.core.truth import Truth

FALL = 0.05  # A smaller loss of balanced accuracy is tolerated, however clear it is.
LARGE = 0.13  # A greater loss of balanced accuracy counts, however few the images.
# A class of a few images moves by tens of points with each mistake, so its losses are also counted.
LEAST_LOST = 5  # A class that loses half of its images has a large loss if they are at least this many.
FULL_CLASS = 8  # With this many images, it is always a large loss if none stays right.


def is_large_for_class(classes: pd.DataFrame, loss: pd.Series) -> pd.Series:
    """Tell whether each class has lost half of its images, or all that were right.

    `classes` has the columns accuracy and images.
    """
    half = (loss.round(6) >= 0.5) & ((loss * classes["images"]).round(6) >= LEAST_LOST)
    return half | ((classes["accuracy"] == 0) & (loss > 0) & (classes["images"] >= FULL_CLASS))


def class_changes(predicted: np.ndarray, reference: np.ndarray, truth: Truth) -> pd.DataFrame:
    """Tabulate the change from `reference` by class and level. Both hold labels (repeats, images, levels)."""
    scored = predicted[0, :, 0] != ABSENT
    truth = truth.take(np.flatnonzero(scored))
    expected = truth.labels[:, None]
    right, was_right = ((each[:, scored] == expected).mean(axis=0) for each in (predicted, reference))
    by_source = pd.DataFrame(right - was_right).groupby([truth.labels, truth.sources]).sum()
    totals, squares = (each.groupby(level=0).sum().to_numpy() for each in (by_source, by_source**2))
    labels, images = np.unique(truth.labels, return_counts=True)
    columns = {
        "label": np.array(truth.classes, object)[labels, None],
        "eval_level": 1 + np.arange(right.shape[1]),
        "images": images[:, None],
        "sources": by_source.groupby(level=0).size().to_numpy()[:, None],
        "accuracy": pd.DataFrame(right).groupby(truth.labels).mean().to_numpy(),
        "gain": (totals / images[:, None]).round(DIGITS) + 0.0,
        "p_worse": clustered_mcnemar_p(totals, squares),
    }
    flat = {name: np.broadcast_to(values, totals.shape).ravel() for name, values in columns.items()}
    table = pd.DataFrame(flat)
    return table.assign(large_loss=is_large_for_class(table, -table["gain"]))


def falls(levels: pd.DataFrame) -> pd.Series:
    """Tell whether the loss in each row is large, or clearly more than is tolerated."""
    return levels["large_loss"] | (levels["gain_high"] < -FALL)


def falls_off_at(levels: pd.DataFrame) -> int | None:
    """Find the first level that falls, given the rows of one classifier in one mode."""
    fallen = levels.loc[falls(levels), "eval_level"]
    return int(fallen.min()) if len(fallen) else None
