"""The stage that chooses the model to ship, among pipelines and local models, and scores the choice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from eyechart.analysis.results import Local, Recommendation
from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import out_of_fold
from eyechart.controls.inflation import inflation_rows
from eyechart.core.blocks import block_indices
from eyechart.core.predictions import ALL_LEVELS, CLEAN, FIELD, RELATED, ByMode, ByTraining, Ranking
from eyechart.core.samples import MEASURES
from eyechart.core.scores import score
from eyechart.core.tables import Row, Tables
from eyechart.core.truth import Outcomes
from eyechart.data.facts import Facts
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError
from eyechart.evaluate.defects import LOCATION_COLUMNS, location_row
from eyechart.evaluate.levels import reliability_rows
from eyechart.evaluate.unattended import Fold, trust_tables
from eyechart.local.cell_network import CellNetwork
from eyechart.local.locator import Locator
from eyechart.model.export import obstacle
from eyechart.model.model import Model
from eyechart.model.recommend import Choice, Recommender, VoteSource
from eyechart.run.locating import Fitted, Located, Locating
from eyechart.settings.specs import backbones

Maps = dict[str, np.ndarray]  # The map of each scored image, by its name, from a model that never saw it.


class Shipment(NamedTuple):
    model: Model
    fold_models: list[Model]  # The choice of each outer fold, which has not seen that fold's images.
    recommendation: Recommendation
    predictions: ByTraining  # The out-of-fold predictions.
    tables: Tables
    maps: Maps


@dataclass(frozen=True)
class Pipelines:
    """The candidates that judge a picture as a whole."""

    recommender: Recommender
    pairs: Sequence[Pair]
    votes: VoteSource
    frame: Frame


@dataclass
class Standing:
    """The best so far for each outer fold, and last for all the training data, with its scores."""

    fitted: list[Fitted | None]
    held_out: list[Outcomes | None]  # For the last, these are its answers to all images.
    predictions: ByTraining
    merits: list[float]
    pair: Pair | None = None  # The best of the pipelines.
    inflation: list[Row] = field(default_factory=list)


def ship(pipelines: Pipelines | None, locating: Locating) -> Shipment:
    folds, manifest, settings = locating.folds, locating.manifest, locating.files.settings
    tasks = [*(split.train for split in folds.splits()), folds.trainable()]
    with threadpool_limits(1):
        standing = _of_pipelines(pipelines, locating) if pipelines else _vacant(locating, len(tasks))
        maps = _replace_by_local(standing, locating.winners(tasks, standing.merits), locating)
    *by_fold, final = filter(None, standing.fitted)
    *outside, refit = filter(None, standing.held_out)
    shipped = standing.predictions[ALL_LEVELS]
    confidence, clean, distances = final.calibration
    trust = [Fold(each.calibration.clean, held) for each, held in zip(by_fold, outside, strict=True)]
    tables = {
        "refit": _refit_table(refit, manifest["name"]),
        "reliability": pd.DataFrame(reliability_rows(shipped, locating.truth, settings.modes)),
        "inflation": pd.DataFrame(standing.inflation or {"look_alikes": [], "accuracy": [], "mcc": []}),
        "locations": _locations(maps, shipped[CLEAN].whole(0)[0], locating),
        **trust_tables(trust, clean, distances, np.asarray(confidence.limit), locating.has_defects),
    }
    recommendation = _describe(final, by_fold, standing, pipelines, locating)
    return Shipment(
        final.model, [each.model for each in by_fold], recommendation, standing.predictions, tables, maps
    )


def _of_pipelines(pipelines: Pipelines, locating: Locating) -> Standing:
    recommender, settings = pipelines.recommender, pipelines.recommender.settings
    by_fold, final = recommender.choose(pipelines.pairs, pipelines.votes)
    model, choices = _assemble(final, recommender, pipelines.frame, locating.files.facts), [*by_fold, final]
    scored = [*(split.test for split in recommender.folds.splits()), np.arange(len(locating.manifest))]
    classifier = configured_classifier(final.pair.classifier, settings, recommender.truth)
    clean = recommender.samples(final.pair.feature, CLEAN, ())
    return Standing(
        [
            Fitted(
                replace(model, feature=each.pair.feature, pipeline=each.pipeline, rule=each.rule),
                each.calibration,
            )
            for each in choices
        ],
        [recommender.outcomes(each, rows) for each, rows in zip(choices, scored, strict=True)],
        recommender.predict(by_fold),
        [each.clean_merit for each in choices],
        final.pair,
        list(inflation_rows(classifier, clean, locating.manifest, settings)),
    )


def _vacant(locating: Locating, tasks: int) -> Standing:
    pictures, views = locating.pictures, locating.files.settings.block_layout.views
    modes = [each for mode in pictures.settings.modes for each in pictures.with_relations(mode)]
    shapes = {mode: (pictures.ladder(mode).levels, 1 if mode == RELATED else views) for mode in modes}
    blank = {mode: out_of_fold(locating.folds, shape, locating.truth) for mode, shape in shapes.items()}
    return Standing([None] * tasks, [None] * tasks, {ALL_LEVELS: blank}, [-np.inf] * tasks)


def _replace_by_local(standing: Standing, winners: Sequence[Fitted | None], locating: Locating) -> Maps:
    """Put each winner in the place of its task's pipeline. It has no simpler trainings to be held against."""
    shipped, names, maps = standing.predictions[ALL_LEVELS], locating.manifest["name"], {}
    *by_fold, final = winners
    for index, (winner, split) in enumerate(zip(by_fold, locating.folds.splits(), strict=True)):
        if winner:
            answers = list(locating.examine(winner.model, split.test, shipped))
            standing.fitted[index], standing.held_out[index] = winner, locating.outcomes(split.test, answers)
            for row, answer in zip(split.test.tolist(), answers, strict=True):
                maps[names.iloc[row]] = answer.chances
                _enter(answer, row, shipped, locating.files.settings.block_levels)
    if final:
        rows = np.arange(len(names))
        answers = list(locating.examine(final.model, rows, {CLEAN: shipped[CLEAN]}))
        standing.fitted[-1], standing.held_out[-1] = final, locating.outcomes(rows, answers)
    if any(winners):
        standing.predictions, standing.inflation = {ALL_LEVELS: shipped}, []
    if None in standing.fitted:
        raise InputError("no local model can be fitted: too few good parts are left in some of the folds")
    return maps


def _enter(answer: Located, row: int, shipped: ByMode, block_levels: Sequence[int]) -> None:
    """Enter an image's answers among the predictions, with those to its blocks where they vote."""
    for mode, ranking in answer.rankings.items():
        shipped[mode].put(ranking.whole, images=row, views=0)
        for level in block_indices(mode, block_levels, len(ranking.votes)):
            shipped[mode].put(ranking[level], images=row, levels=level)


def _locations(maps: Maps, clean: Ranking, locating: Locating) -> pd.DataFrame:
    rows = [
        location_row(image, clean[row], maps[image["name"]], locating.mask(row), locating.good_label)
        for row, image in enumerate(locating.manifest.to_dict("records"))
        if image["name"] in maps
    ]
    return pd.DataFrame(rows, columns=LOCATION_COLUMNS).sort_values(
        ["outcome", "score", "path"], ascending=[True, False, True]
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


def _describe(
    final: Fitted,
    by_fold: Sequence[Fitted],
    standing: Standing,
    pipelines: Pipelines | None,
    locating: Locating,
) -> Recommendation:
    model, settings, shipped = final.model, locating.files.settings, standing.predictions[ALL_LEVELS]
    local, variant = None, None
    if isinstance(model.pipeline, Locator):
        taught = isinstance(model.pipeline.scorer, CellNetwork)
        teacher = "masks" if taught and final.from_masks else "labels" if taught else "good parts"
        local = Local(model.classes[model.pipeline.good], teacher, locating.has_defects)
    elif model.pipeline.variant.measures:
        variant = model.pipeline.variant
    return Recommendation(
        model.feature,
        "local" if local or not standing.pair else standing.pair.classifier,
        adaptation=variant,
        rectifier=model.rule,
        backbone=any(name in backbones(settings) for name in model.feature.split("+")),
        scores={
            mode: score(shipped[mode].labels, locating.truth) for mode in settings.modes if mode != FIELD
        },
        best_pipeline=standing.pair,
        frame=locating.pictures.frame if local or not pipelines else pipelines.frame,
        local=local,
        local_folds=sum(each.model.is_local for each in by_fold),
        folds=len(by_fold),
        not_exported=obstacle(model),
    )


def _refit_table(outcomes: Outcomes, names: Sequence[str]) -> pd.DataFrame:
    """Tabulate the shipped model's answer for each clean image, most of which it was trained on."""
    classes = np.array(outcomes.truth.classes)
    labels = {"label": classes[outcomes.truth.labels], "predicted": classes[outcomes.labels]}
    return pd.DataFrame({"path": names, **labels}).sort_values("path")
