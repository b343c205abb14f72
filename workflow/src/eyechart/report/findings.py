"""The tables of each subject, from its Predictions."""

import pandas as pd

from eyechart.core.predictions import CLEAN, RELATED, ByMode, ByTraining
from eyechart.core.settings import Settings
from eyechart.core.tables import Tables, keyed
from eyechart.core.truth import Truth, scored_rows
from eyechart.evaluate.breaks import break_tables
from eyechart.evaluate.corruption import corruption_rows
from eyechart.evaluate.invariance import invariance_tables
from eyechart.evaluate.verdict import Control, verdict_tables
from eyechart.papers.metamorphic.study_one import study_one


def subject_tables(
    trainings: ByTraining,
    manifest: pd.DataFrame,
    settings: Settings,
    judged: bool,
    control: Control | None = None,
) -> Tables:
    """One evaluation for every subject. Where it breaks is worked out for those that the report is about."""
    trainings = {name: scored(by_mode, manifest) for name, by_mode in trainings.items()}
    truth, names = Truth.of(manifest, settings.positive), manifest["name"].to_numpy(str)
    *_, used = trainings.values()
    tables = invariance_tables(used[RELATED], truth, names, settings.relations) if settings.relations else {}
    if manifest["label"].any():
        tables |= verdict_tables(used, truth, settings, control) | study_one(used[CLEAN], truth, settings)
        tables |= break_tables(trainings, truth, names, settings) if judged else {}
        tables |= keyed({"corruption_error": corruption_rows(used, truth, settings)}) if judged else {}
    return tables


def scored(by_mode: ByMode, manifest: pd.DataFrame) -> ByMode:
    return {mode: found.only(scored_rows(manifest)) for mode, found in by_mode.items()}
