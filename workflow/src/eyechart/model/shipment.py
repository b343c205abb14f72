"""From the recommended choice to a model, and to what the report says of it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from eyechart.degrade.ladder import Ladder
from eyechart.extract.extractor import Custom
from eyechart.extract.samples import MEASURES, gather
from eyechart.model.model import Model
from eyechart.predict.votes import REPAIRED, Ballots
from eyechart.scores import score
from eyechart.select.recommend import Choice, Recommender


def assemble(
    choice: Choice, recommender: Recommender, ladder: Ladder, facts: Mapping[str, Any], custom: Custom
) -> Model:
    selector, files = recommender.selector, recommender.shards(choice.feature).measures
    seen = [gather([files], f"{mode}/whole")[selector.folds.trainable()] for mode in recommender.modes]
    measures = np.concatenate(seen, axis=1).reshape(-1, len(MEASURES))
    return Model(
        classes=list(selector.truth.classes),
        positive=selector.truth.positive,
        framing=ladder.framing,
        shape=list(ladder.shape),
        colour=facts["colour"],
        white=facts["white"],
        feature=choice.feature,
        pipeline=choice.pipeline,
        blocks=selector.blocks,
        rule=choice.rule,
        measure_range=np.stack([measures.min(axis=0), measures.max(axis=0)]),
        custom=custom,
    )


def describe(choice: Choice, ballots: Ballots, recommender: Recommender) -> dict[str, Any]:
    """What was chosen, and how the way of choosing scored on the outer folds."""
    variant, truth = choice.pipeline.variant, recommender.selector.truth
    adaptation = {key: value for key, value in asdict(variant).items() if key != "on_blocks"}
    return {
        "feature": choice.feature,
        "classifier": choice.classifier,
        "adaptation": adaptation if variant.measures else None,
        "rectifier": asdict(choice.rule) if choice.rule else None,
        "scores": {mode: score(ballots[mode][REPAIRED].outer[..., 0], truth) for mode in recommender.modes},
    }


def refit_table(choice: Choice, recommender: Recommender, manifest: pd.DataFrame) -> pd.DataFrame:
    """What the shipped pipeline says of each clean image, most of which it was trained on."""
    predicted = np.array(recommender.selector.truth.classes)[recommender.labels(choice)]
    table = pd.DataFrame({"path": manifest["name"], "label": manifest["label"], "predicted": predicted})
    return table.sort_values("path")
