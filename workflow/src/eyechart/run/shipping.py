"""The stage that chooses the pipeline to ship, makes a model of it, and scores the choice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from eyechart.analysis.results import Recommendation
from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.controls.inflation import inflation_rows
from eyechart.core.predictions import ALL_LEVELS, CLEAN, FIELD, ByMode, ByTraining
from eyechart.core.samples import MEASURES
from eyechart.core.scores import score
from eyechart.core.tables import Tables
from eyechart.data.facts import Facts
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.evaluate.levels import reliability_rows
from eyechart.evaluate.unattended import Fold, trust_tables
from eyechart.model.model import Model
from eyechart.model.recommend import Choice, Recommender, VoteSource
from eyechart.settings.specs import backbones


class Shipment(NamedTuple):
    model: Model
    fold_models: list[Model]  # The choice of each outer fold, which has not seen that fold's images.
    recommendation: Recommendation
    predictions: ByTraining  # The out-of-fold predictions.
    tables: Tables


def ship(
    recommender: Recommender,
    pairs: Sequence[Pair],
    votes: VoteSource,
    manifest: pd.DataFrame,
    frame: Frame,
    facts: Facts,
) -> Shipment:
    settings, truth = recommender.settings, recommender.truth
    by_fold, final = recommender.choose(pairs, votes)
    predictions = recommender.predict(by_fold)
    classifier = configured_classifier(final.pair.classifier, settings, truth)
    clean = recommender.samples(final.pair.feature, CLEAN, ())
    inflation = inflation_rows(classifier, clean, manifest, settings)
    tables = {
        "refit": _refit_table(final, recommender, manifest["name"]),
        "reliability": pd.DataFrame(reliability_rows(predictions[ALL_LEVELS], truth, settings.modes)),
        "inflation": pd.DataFrame(list(inflation) or {"look_alikes": [], "accuracy": [], "mcc": []}),
        **_trust_tables(recommender, by_fold, final),
    }
    model = _assemble(final, recommender, frame, facts)
    fold_models = [
        replace(model, feature=each.pair.feature, pipeline=each.pipeline, rule=each.rule) for each in by_fold
    ]
    return Shipment(
        model, fold_models, _describe(final, predictions[ALL_LEVELS], recommender), predictions, tables
    )


def _assemble(choice: Choice, recommender: Recommender, frame: Frame, facts: Facts) -> Model:
    settings, rows = recommender.settings, recommender.folds.trainable()
    seen = [recommender.samples(choice.pair.feature, mode, ()).measures[rows] for mode in settings.modes]
    measures = np.concatenate(seen, axis=1).reshape(-1, len(MEASURES))
    frame = Ladder(DEGRADATIONS[CLEAN], frame).fitted(facts.smallest_side).frame
    return Model(
        classes=list(recommender.truth.classes),
        positive=recommender.truth.positive,
        framing=frame.framing,
        shape=list(frame.shape),
        colour=facts.colour,
        white=facts.white,
        black=facts.black or 0,
        feature=choice.pair.feature,
        pipeline=choice.pipeline,
        blocks=recommender.blocks,
        rule=choice.rule,
        measure_range=np.stack([measures.min(axis=0), measures.max(axis=0)]),
        confidence=choice.calibration.confidence,
        custom=settings.custom.own_features,
    )


def _describe(choice: Choice, shipped: ByMode, recommender: Recommender) -> Recommendation:
    variant, settings = choice.pipeline.variant, recommender.settings
    return Recommendation(
        *choice.pair,
        adaptation=variant if variant.measures else None,
        rectifier=choice.rule,
        backbone=any(name in backbones(settings) for name in choice.pair.feature.split("+")),
        scores={
            mode: score(shipped[mode].labels, recommender.truth) for mode in settings.modes if mode != FIELD
        },
    )


def _trust_tables(recommender: Recommender, by_fold: Sequence[Choice], final: Choice) -> Tables:
    folds = [
        Fold(choice.calibration.clean, recommender.outcomes(choice, split.test))
        for choice, split in zip(by_fold, recommender.folds.splits(), strict=True)
    ]
    confidence, clean, distances = final.calibration
    return trust_tables(folds, clean, distances, np.asarray(confidence.limit))


def _refit_table(choice: Choice, recommender: Recommender, names: Sequence[str]) -> pd.DataFrame:
    """Tabulate the shipped pipeline's answer for each clean image, most of which it was trained on."""
    classes = np.array(recommender.truth.classes)
    outcomes = recommender.outcomes(choice, np.arange(len(names)))
    labels = {"label": classes[outcomes.truth.labels], "predicted": classes[outcomes.labels]}
    return pd.DataFrame({"path": names, **labels}).sort_values("path")
