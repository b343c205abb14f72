"""This measures how much look-alikes would have inflated a score."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from eyechart.classify.crossval import CrossValidation
from eyechart.core.samples import Samples
from eyechart.core.scores import score
from eyechart.core.tables import Row
from eyechart.core.truth import Truth
from eyechart.data.folds import folds_of
from eyechart.settings.sections import Settings


def inflation_rows(
    classifier: Any, clean: Samples, manifest: pd.DataFrame, settings: Settings
) -> Iterator[Row]:
    """Score one classifier with look-alikes kept together, and with them split like any other images."""
    if np.any(manifest["alike"] != ""):
        unaware = manifest.assign(source=manifest["known_group"].factorize()[0], idle=False)
        for name, rows in {"kept together": manifest, "split apart": unaware}.items():
            truth = Truth.of(rows, settings.positive)
            predicted = CrossValidation(classifier, clean, truth, folds_of(rows, settings)).outer().labels
            yield {"look_alikes": name, **score(predicted, truth)}
