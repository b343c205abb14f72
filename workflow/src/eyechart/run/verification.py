"""This stage turns the predictions of subjects into tables. It treats every kind of subject alike."""

from collections.abc import Callable, Iterable
from functools import cache

import pandas as pd

from eyechart.analysis.baseline import baseline_tables
from eyechart.analysis.findings import Findings
from eyechart.analysis.subjects import subject_tables
from eyechart.controls.shortcut import shortcut_table
from eyechart.core.predictions import AS_GIVEN, CLEAN
from eyechart.core.tables import Tables, keyed, stacked
from eyechart.core.truth import Truth, scored_rows
from eyechart.data.folds import folds_of
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.field.reading import Reading
from eyechart.rectify.gains import RectifierGains
from eyechart.run.field import examine_field
from eyechart.run.limits import LimitSearch
from eyechart.subjects.advice import Advisor
from eyechart.subjects.card import Card, pictures_of
from eyechart.subjects.stream import Record
from eyechart.subjects.subject import Subject
from eyechart.subjects.tested import Tested
from eyechart.subjects.trials import ModelTrials
from eyechart.subjects.true_scale import TrueScale


def tested_model(
    record: Record, reopen: Callable[[], Subject], manifest: pd.DataFrame, pictures: Pictures, threads: int
) -> Tested:
    """Read a trained model's answers. It is opened again only to try other inputs or conditions on it."""
    settings, reopen = pictures.settings, cache(reopen)
    if settings.positive not in (None, *pictures.facts.classes):
        raise InputError(f"the sample holds no image of the positive class {settings.positive!r}")
    truth, predictions = Truth.of(manifest, settings.positive), record.predictions(pictures.facts, settings)
    is_positional = not record.words and record.card.kind != "saved"
    card = Advisor(record.card, reopen, predictions[CLEAN], truth, pictures, is_positional).advised()
    true_scale = TrueScale(reopen, pictures, truth, scored_rows(manifest))
    return Tested(
        card,
        {AS_GIVEN: predictions},
        true_scale=true_scale,
        trials=ModelTrials(reopen, record, pictures, threads),
    )


def verify(
    subjects: Iterable[Tested], manifest: pd.DataFrame, pictures: Pictures, reading: Reading | None
) -> tuple[Tables, list[Card]]:
    """Return the tables of the subjects, the field, the baseline and the shortcut, and the cards."""
    settings, parts, cards, trained, reported = pictures.settings, [], [], [], []
    for subject in subjects:  # Pipelines come one at a time, since there may be many.
        parts.append(tables := subject_tables(subject, manifest, settings))
        if subject.card.reported and not subject.card.baseline:
            search = LimitSearch(subject, Findings.of(subject.card, tables, settings), manifest)
            parts.append(keyed({"limits": search.table()}, model=subject.card.name))
        cards.append(subject.card)
        trained += [] if subject.card.is_pipeline else [subject]
        reported += [subject] if subject.card.reported else []
    if reading:
        parts.append(examine_field(reported, reading, manifest, pictures))
    if pictures.facts.classes:
        truth, folds = Truth.of(manifest, settings.positive), folds_of(manifest, settings)
        gains = RectifierGains(truth, folds, settings)
        parts += [keyed(gains.of_trained(each.predictions), model=each.card.name) for each in trained]
        first, *_ = pictures_of(cards, pictures).values()
        parts.append({"shortcut": shortcut_table(manifest, first.original, truth, folds, settings.seed)})
    return stacked([*parts, baseline_tables(trained, manifest, settings)]), cards
