"""A baseline that sees only an image's size and colours, to show how much a score may owe to them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from eyechart.classify.forest import Forest
from eyechart.degrade.framing import with_channels
from eyechart.extract.samples import Samples
from eyechart.predict.crossval import CrossValidation
from eyechart.predict.variant import Variant
from eyechart.predict.votes import Folds
from eyechart.scores import Truth, score


def shortcut_table(
    manifest: pd.DataFrame, images: Iterable[np.ndarray], truth: Truth, folds: Folds, seed: int
) -> pd.DataFrame:
    """Score a forest on the files' sizes, on the colours of `images` (batches of one), and on both.

    Where all images are on the test side there is nothing to train on, and the table is empty.
    """
    width, height = manifest["width"], manifest["height"]
    size = np.column_stack([width, height, width / height])
    colour = np.array([_colours(with_channels(image, colour=True)[0]) for image in images])
    baselines = {"size": size, "colour": colour, "size and colour": np.hstack([size, colour])}
    rows = []
    for name, values in baselines.items() if len(np.unique(folds.outer)) > 1 else ():
        samples = Samples.of_views(values[:, None].astype(np.float32))
        votes = CrossValidation(Forest(50, seed), samples, truth.labels, folds).outer(Variant())
        rows.append({"sees": name, **score(votes[..., 0], truth)})
    return pd.DataFrame(rows, columns=None if rows else ["sees", "accuracy", "mcc"])


def _colours(image: np.ndarray) -> np.ndarray:
    """The mean and spread of red, green, blue and chroma."""
    channels = np.ascontiguousarray(image.reshape(-1, 3).T)
    planes = np.vstack([channels, np.ptp(channels, axis=0)])
    return np.concatenate([planes.mean(axis=1), planes.std(axis=1)])
