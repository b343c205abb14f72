"""The tables of a run, under their public names."""

from collections.abc import Collection, Sequence

import pandas as pd

from eyechart.analysis.contents import tables_for
from eyechart.core.predictions import AS_GIVEN
from eyechart.core.tables import Tables, stacked
from eyechart.evaluate.field import without_unexplained
from eyechart.papers.adaptation.robustness import summarise_robustness
from eyechart.subjects.card import RECOMMENDED, Card

# These compare pipelines. Each has a copy, `model_*`, with the rows of the reported subjects.
_WITH_MODEL_COPY = ("verification", "verification_classes", "verification_levels", "paper_tests", "rho")
_BY_PIPELINE = (*_WITH_MODEL_COPY, "robustness", "repairs", "invariance", "invariance_images")
_ACCURACY = [
    "eval_level",
    *(name + end for name in ("accuracy", "gain", "balanced_accuracy") for end in ("", "_low", "_high")),
    *("chance", "large_loss"),
]
_PARTS = ["feature", "classifier"]


def public_tables(
    stages: Tables, manifest: pd.DataFrame, cards: Sequence[Card], traits: Collection[str]
) -> Tables:
    """Build the public tables from the stacked tables of all stages."""
    tables = without_unexplained(stages) | {"look_alikes": _look_alikes(manifest)}
    reported = [card.name for card in cards if card.reported]
    for name in set(_WITH_MODEL_COPY) & set(tables):
        rows = tables[name][tables[name]["model"].isin(reported)]
        tables[f"model_{name}"] = rows.drop(columns=_PARTS, errors="ignore")
        tables[name] = tables[name][tables[name]["model"] != RECOMMENDED]
    levels = tables.get("model_levels")
    if levels is not None and len(as_given := levels[levels["training"] == AS_GIVEN]):
        as_trained = as_given.assign(train_level=1)[["mode", "model", "train_level", *_ACCURACY]]
        tables = stacked([{"robustness": as_trained}, tables])
    tables |= {name: _with_parts(tables[name]) for name in _BY_PIPELINE if name in tables}
    if "repairs" in tables:
        plain_or_rectified = tables["repairs"]["repair"].isin(["plain", "rectified"])
        tables["rectification"] = tables["repairs"][plain_or_rectified].drop(columns="repair")
        tables["robustness_summary"] = summarise_robustness(tables["robustness"])
    return {name: tables[name].reset_index(drop=True) for name in tables_for(traits)}


def _look_alikes(manifest: pd.DataFrame) -> pd.DataFrame:
    """List the images that look alike, with the largest group first."""
    table = manifest.loc[manifest["alike"] != "", ["alike", "name", "label", "split"]]
    table = table.rename(columns={"alike": "group", "name": "path"})
    table.insert(1, "images", table.groupby("group")["path"].transform("size"))
    return table.sort_values(["images", "group", "path"], ascending=[False, True, True])


def _with_parts(table: pd.DataFrame) -> pd.DataFrame:
    """A subject that is no pipeline has the feature and classifier `model`, or `recommended`."""
    stand_in = table["model"].where(table["model"] == RECOMMENDED, "model")
    parts = {part: table[part].fillna(stand_in) if part in table else stand_in for part in _PARTS}
    order = [*table.columns.intersection(["mode"]), "model", *_PARTS, *table.columns]
    return table.assign(**parts)[list(dict.fromkeys(order))]
