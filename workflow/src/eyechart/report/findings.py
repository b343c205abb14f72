"""The tables of each subject, from its Predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from eyechart.core.predictions import ABSENT, AS_GIVEN, CLEAN, RELATED, ByMode, ByTraining
from eyechart.core.settings import Settings
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth, scored_rows
from eyechart.evaluate.breaks import break_tables
from eyechart.evaluate.corruption import corruption_rows
from eyechart.evaluate.differences import difference_tables
from eyechart.evaluate.invariance import invariance_tables
from eyechart.evaluate.verdict import verdict_tables
from eyechart.papers.metamorphic.study_one import study_one


def subject_tables(trainings: ByTraining, manifest: pd.DataFrame, settings: Settings, judged: bool) -> Tables:
    """One evaluation for every subject. Where it breaks is worked out for those that the report is about."""
    trainings = {name: _scored(by_mode, manifest) for name, by_mode in trainings.items()}
    truth, names = Truth.of(manifest, settings.positive), manifest["name"].to_numpy(str)
    *_, used = trainings.values()
    tables = invariance_tables(used[RELATED], truth, names, settings.relations) if settings.relations else {}
    if manifest["label"].any():
        tables |= verdict_tables(used, truth, settings) | study_one(used[CLEAN], truth, settings)
        tables |= break_tables(trainings, truth, names, settings) if judged else {}
        tables |= keyed({"corruption_error": corruption_rows(used, truth, settings)}) if judged else {}
    return tables


def baseline_tables(
    models: Mapping[str, ByTraining], baseline: str, manifest: pd.DataFrame, settings: Settings
) -> Tables:
    """Each of the other trained models against the baseline. Without labels, its clean answers stand in."""
    truth, names = Truth.of(manifest), manifest["name"].to_numpy(str)
    scored = {name: _scored(trainings[AS_GIVEN], manifest) for name, trainings in models.items()}
    if not manifest["label"].any():
        scored = {
            name: _in_terms_of(by_mode, scored[baseline][CLEAN].names) for name, by_mode in scored.items()
        }
        truth = replace(
            truth,
            labels=scored[baseline][CLEAN].labels[0, :, 0].clip(min=0),
            classes=scored[baseline][CLEAN].names,
        )
    return stacked(
        keyed(
            difference_tables(found, scored[baseline], truth, names, settings), model=name, baseline=baseline
        )
        for name, found in scored.items()
        if name != baseline
    )


def _scored(by_mode: ByMode, manifest: pd.DataFrame) -> ByMode:
    return {mode: found.only(scored_rows(manifest)) for mode, found in by_mode.items()}


def _in_terms_of(by_mode: ByMode, known: Sequence[str]) -> ByMode:
    """With those classes first. A model that answers in labels knows only the ones that it has given."""
    names = tuple(dict.fromkeys([*known, *by_mode[CLEAN].names]))
    places = np.array([*map(names.index, by_mode[CLEAN].names), ABSENT])
    return {
        mode: replace(found, classes=places[found.classes], names=names) for mode, found in by_mode.items()
    }
