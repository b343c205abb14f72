"""The corruption error of ImageNet-C."""

from collections.abc import Iterator

import numpy as np

from eyechart.core.intervals import bounded_mean, rate
from eyechart.core.predictions import ByMode
from eyechart.core.tables import Row
from eyechart.core.truth import Truth
from eyechart.degrade.imagenet_c import ALEXNET
from eyechart.degrade.modes import corruptions_of
from eyechart.settings.sections import Settings

MEAN = "mean"


def corruption_rows(predictions: ByMode, truth: Truth, settings: Settings) -> Iterator[Row]:
    """Yield each corruption's error, plain and relative to AlexNet's. The mean (mCE) needs all fifteen."""
    wrong, relative = {}, {}
    for mode in corruptions_of(settings):
        predicted, labels, sources = truth.flatten(predictions[mode].labels[..., 1:])
        wrong[mode], relative[mode] = predicted != labels, (predicted != labels) / ALEXNET[mode]
    if len(wrong) == len(ALEXNET):
        wrong[MEAN], relative[MEAN] = (np.mean(list(each.values()), axis=0) for each in (wrong, relative))
    for mode, errors in wrong.items():
        yield {
            "mode": mode,
            **rate("error", errors, sources),
            **bounded_mean("ce", relative[mode], sources, (0, 1 / min(ALEXNET.values()))),
        }
