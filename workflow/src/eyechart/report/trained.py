"""The tables and the cards of trained models, from what they answered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.folds import folds_of
from eyechart.core.predictions import ABSENT, AS_GIVEN, CLEAN, ByMode
from eyechart.core.settings import Settings
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth, scored_rows
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.evaluate.advice import advice
from eyechart.evaluate.differences import difference_tables
from eyechart.evaluate.enlarging import TrueScale
from eyechart.evaluate.shortcut import shortcut_table
from eyechart.evaluate.stream import Record
from eyechart.rectify.repairs import Repairs
from eyechart.report.findings import scored, subject_tables
from eyechart.subjects.subject import Subject


def evaluate_trained(
    records: Sequence[Record],
    subject: Callable[[int], Subject],
    baseline: str | None,
    manifest: pd.DataFrame,
    pictures: Pictures,
) -> tuple[Tables, list[dict[str, Any]]]:
    """`subject` opens the model of a record again, in case other inputs should be tried on it."""
    settings, facts = pictures.settings, pictures.facts
    if settings.positive not in (None, *facts["classes"]):
        raise InputError(f"the sample holds no image of the positive class {settings.positive!r}")
    models = {record.card.name: record.predictions(facts, settings) for record in records}
    truth, cards, parts = Truth.of(manifest, settings.positive), [], []
    for index, (card, found) in enumerate(zip((each.card for each in records), models.values(), strict=True)):
        reopen = cache(partial(subject, index))
        cards.append(card.introduced(advice(card, reopen, found[CLEAN], truth, pictures)))
        control = TrueScale(reopen, pictures, truth, scored_rows(manifest))
        parts.append(
            keyed(subject_tables({AS_GIVEN: found}, manifest, settings, True, control), model=card.name)
        )
    if facts["classes"]:
        folds, first = folds_of(manifest, settings), replace(pictures, frame=records[0].card.frame)
        repairs = Repairs(truth, folds, settings)
        parts += [keyed(repairs.of_trained(found), model=name) for name, found in models.items()]
        parts.append({"shortcut": shortcut_table(manifest, first.original, truth, folds, settings.seed)})
    if baseline and (facts["classes"] or len(settings.modes) > 1):
        parts.append(_against(baseline, models, manifest, settings))
    return stacked(parts), cards


def _against(
    baseline: str, models: Mapping[str, ByMode], manifest: pd.DataFrame, settings: Settings
) -> Tables:
    """Each of the other models against the baseline. Without labels, its clean answers stand in for them."""
    truth, names = Truth.of(manifest), manifest["name"].to_numpy(str)
    models = {name: scored(found, manifest) for name, found in models.items()}
    if not manifest["label"].any():
        clean = models[baseline][CLEAN]
        models = {name: _in_terms_of(found, clean.names) for name, found in models.items()}
        truth = replace(truth, labels=clean.labels[0, :, 0].clip(min=0), classes=clean.names)
    return stacked(
        keyed(
            difference_tables(found, models[baseline], truth, names, settings), model=name, baseline=baseline
        )
        for name, found in models.items()
        if name != baseline
    )


def _in_terms_of(by_mode: ByMode, known: Sequence[str]) -> ByMode:
    """With those classes first. A model that answers in labels knows only the ones that it has given."""
    names = tuple(dict.fromkeys([*known, *by_mode[CLEAN].names]))
    places = np.array([*map(names.index, by_mode[CLEAN].names), ABSENT])
    return {
        mode: replace(found, classes=places[found.classes], names=names) for mode, found in by_mode.items()
    }
