"""These tables compare each model with the baseline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eyechart.analysis.subjects import scored
from eyechart.core.predictions import CLEAN, ByMode
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.evaluate.differences import difference_tables
from eyechart.settings.sections import Settings
from eyechart.subjects.tested import Tested


def baseline_tables(subjects: Sequence[Tested], manifest: pd.DataFrame, settings: Settings) -> Tables:
    """Without labels, the baseline's answers to the clean pictures stand in for them."""
    baseline = next((each.card.name for each in subjects if each.card.baseline), None)
    if baseline is None or not (manifest["label"].any() or settings.degraded_modes):
        return {}
    truth, names = Truth.of(manifest), manifest["name"].to_numpy(str)
    models = {each.card.name: scored(each.predictions, manifest) for each in subjects}
    if not manifest["label"].any():
        clean = models[baseline][CLEAN]
        models = {name: _in_terms_of(by_mode, clean.names) for name, by_mode in models.items()}
        truth = replace(truth, labels=clean.labels.ravel().clip(min=0), classes=clean.names)
    old = models.pop(baseline)
    return stacked(
        keyed(difference_tables(new, old, truth, names, settings), model=name, baseline=baseline)
        for name, new in models.items()
    )


def _in_terms_of(by_mode: ByMode, known: Sequence[str]) -> ByMode:
    """Put the `known` classes first. A model that answers in labels knows only the ones that it has given."""
    names = tuple(dict.fromkeys([*known, *by_mode[CLEAN].names]))
    places = np.array([*map(names.index, by_mode[CLEAN].names)])
    return {mode: predictions.relabelled(places, names) for mode, predictions in by_mode.items()}
