"""This computes the tables of one subject from its Predictions."""

import pandas as pd

from eyechart.core.predictions import CLEAN, RELATED, ByMode
from eyechart.core.tables import Tables, keyed
from eyechart.core.truth import Truth, scored_rows
from eyechart.evaluate.breaks import class_tables, level_tables
from eyechart.evaluate.corruption import corruption_rows
from eyechart.evaluate.defects import DEFECT_COLUMNS, defect_rows
from eyechart.evaluate.invariance import invariance_tables
from eyechart.evaluate.verdict import verdict_tables
from eyechart.papers.metamorphic.study_one import study_one
from eyechart.settings.sections import Settings
from eyechart.subjects.tested import Tested


def subject_tables(subject: Tested, manifest: pd.DataFrame, settings: Settings) -> Tables:
    """Evaluate a subject of any kind. Where it breaks is worked out only if it is reported."""
    trainings = {name: scored(by_mode, manifest) for name, by_mode in subject.trainings.items()}
    truth, names = Truth.of(manifest, settings.positive), manifest["name"].to_numpy(str)
    used, labelled = trainings[subject.card.training], manifest["label"].any()
    tables = invariance_tables(used[RELATED], truth, names, settings.relations) if settings.relations else {}
    if labelled:
        tables |= verdict_tables(used, truth, settings, subject.true_scale)
        tables |= study_one(used[CLEAN], truth, settings)
    if labelled and subject.card.reported:
        tables |= level_tables(trainings, truth, settings) | class_tables(used, truth, names, settings)
        tables |= keyed({"corruption_error": corruption_rows(used, truth, settings)})
        if truth.good is not None:
            rows = defect_rows(used[CLEAN], truth, manifest["kind"].to_numpy(object))
            tables["defects"] = pd.DataFrame(rows, columns=DEFECT_COLUMNS)
    return keyed(tables, **{"model": subject.card.name, **subject.columns})


def scored(by_mode: ByMode, manifest: pd.DataFrame) -> ByMode:
    return {mode: predictions.only(scored_rows(manifest)) for mode, predictions in by_mode.items()}
