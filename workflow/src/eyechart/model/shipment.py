"""From the recommended choice to a model, and to what the report says of it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.predictions import CLEAN, ByMode
from eyechart.core.samples import MEASURES
from eyechart.core.scores import score
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.model.model import Model
from eyechart.model.recommend import Choice, Recommender
from eyechart.parts.spec import backbones


def assemble(choice: Choice, recommender: Recommender, frame: Frame, facts: Mapping[str, Any]) -> Model:
    settings, rows = recommender.settings, recommender.folds.trainable()
    seen = [recommender.samples(choice.pair.feature, mode, ()).measures[rows] for mode in settings.modes]
    measures = np.concatenate(seen, axis=1).reshape(-1, len(MEASURES))
    frame = Ladder(DEGRADATIONS[CLEAN], frame).fitted(facts["smallest_side"]).frame
    return Model(
        classes=list(recommender.truth.classes),
        positive=recommender.truth.positive,
        framing=frame.framing,
        shape=list(frame.shape),
        colour=facts["colour"],
        white=facts["white"],
        black=facts["black"] or 0,
        feature=choice.pair.feature,
        pipeline=choice.pipeline,
        blocks=recommender.blocks,
        rule=choice.rule,
        measure_range=np.stack([measures.min(axis=0), measures.max(axis=0)]),
        doubt=choice.rehearsal.doubt,
        custom=settings.custom.own_features,
    )


def describe(choice: Choice, shipped: ByMode, recommender: Recommender) -> dict[str, Any]:
    """What was chosen, and how the way of choosing scored on the outer folds."""
    variant, truth = choice.pipeline.variant, recommender.truth
    labels = {mode: shipped[mode].labels for mode in recommender.settings.modes}
    adaptation = {key: value for key, value in asdict(variant).items() if key != "on_blocks"}
    return {
        **choice.pair._asdict(),
        "adaptation": adaptation if variant.measures else None,
        "rectifier": asdict(choice.rule) if choice.rule else None,
        "backbone": any(name in backbones(recommender.settings) for name in choice.pair.feature.split("+")),
        "scores": {mode: score(each, truth) for mode, each in labels.items()},
    }


def refit_table(choice: Choice, recommender: Recommender, names: Sequence[str]) -> pd.DataFrame:
    """What the shipped pipeline says of each clean image, most of which it was trained on."""
    classes, said = np.array(recommender.truth.classes), recommender.outcomes(choice, np.arange(len(names)))
    labels = {"label": classes[said.truth.labels], "predicted": classes[said.labels]}
    return pd.DataFrame({"path": names, **labels}).sort_values("path")
