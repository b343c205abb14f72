"""A baseline that sees only an image's size and colours, to show how much a score may owe to them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from eyechart.core.folds import Folds, subsample
from eyechart.core.pixels import with_channels
from eyechart.core.samples import Samples
from eyechart.core.scores import score
from eyechart.core.truth import Truth

# A forest grows with its images times its classes, so larger sets are sampled.
MOST_CLASSES, MOST_IMAGES = 50, 5000


def shortcut_table(
    manifest: pd.DataFrame, original: Callable[[int], np.ndarray], truth: Truth, folds: Folds, seed: int
) -> pd.DataFrame:
    """Score a forest on the files' sizes, on the colours of the images, and on both.

    The table is empty where there is nothing to train on: on a test side alone, or with one image a class.
    """
    kept = np.random.default_rng(seed).permutation(len(truth.classes))[:MOST_CLASSES]
    rows = np.flatnonzero(np.isin(truth.labels, kept))
    rows = rows[subsample(truth.labels[rows], MOST_IMAGES, 1, seed)]
    truth, folds = truth.take(rows), replace(folds, outer=folds.outer[:, rows])
    if len(np.unique(folds.outer)) < 2:
        return pd.DataFrame(columns=["sees", "accuracy", "mcc", "balanced_accuracy"])
    from sklearn.ensemble import RandomForestClassifier  # Slow to import.

    from eyechart.classify.crossval import CrossValidation

    width, height = manifest[["width", "height"]].to_numpy()[rows].T
    size = np.column_stack([width, height, width / height])
    colour = np.array([_colours(with_channels(original(row)[None], colour=True)[0]) for row in rows])
    inputs, scores = {"size": size, "colour": colour, "size and colour": np.hstack([size, colour])}, []
    for name, values in inputs.items():
        samples = Samples.of_views(values[:, None].astype(np.float32))
        forest = RandomForestClassifier(50, random_state=seed)
        predicted = CrossValidation(forest, samples, truth, folds).outer().labels
        scores.append({"sees": name, **score(predicted, truth), "images": len(rows), "classes": len(kept)})
    return pd.DataFrame(scores)


def _colours(image: np.ndarray) -> np.ndarray:
    """Return the mean and spread of red, green, blue and chroma."""
    channels = np.ascontiguousarray(image.reshape(-1, 3).T)
    planes = np.vstack([channels, np.ptp(channels, axis=0)])
    return np.concatenate([planes.mean(axis=1), planes.std(axis=1)])
