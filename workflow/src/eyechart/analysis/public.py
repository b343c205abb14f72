"""The tables of a run, under their public names."""

from collections.abc import Collection, Sequence

import pandas as pd

from eyechart.analysis.contents import tables_for
from eyechart.core.predictions import AS_GIVEN
from eyechart.core.tables import Tables, stacked
from eyechart.papers.adaptation.robustness import summarise_robustness
from eyechart.subjects.card import RECOMMENDED, Card

# These compare pipelines. Each has a twin, `model_*`, with the rows of the reported subjects.
_TWINNED = ("verification", "verification_classes", "verification_levels", "paper_tests", "rho")
_BY_PIPELINE = (*_TWINNED, "robustness", "repairs", "invariance", "invariance_images")
_ACCURACY = [
    "eval_level",
    *(name + end for name in ("accuracy", "gain", "balanced_accuracy") for end in ("", "_low", "_high")),
    *("chance", "large_loss"),
]
_PARTS = ["feature", "classifier"]


def public_tables(
    stages: Tables, manifest: pd.DataFrame, cards: Sequence[Card], traits: Collection[str]
) -> Tables:
    """From the stacked tables of all stages."""
    tables = stages | {"look_alikes": _look_alikes(manifest)}
    reported = [card.name for card in cards if card.reported]
    for name in set(_TWINNED) & set(tables):
        own = tables[name][tables[name]["model"].isin(reported)]
        tables[f"model_{name}"] = own.drop(columns=_PARTS, errors="ignore")
        tables[name] = tables[name][tables[name]["model"] != RECOMMENDED]
    if "model_levels" in tables and len(
        given := tables["model_levels"].loc[lambda t: t["training"] == AS_GIVEN]
    ):
        as_trained = given.assign(train_level=1)[["mode", "model", "train_level", *_ACCURACY]]
        tables = stacked([{"robustness": as_trained}, tables])
    tables |= {name: _with_parts(tables[name]) for name in _BY_PIPELINE if name in tables}
    if "repairs" in tables:
        repairs = tables["repairs"]
        tables["rectification"] = repairs[repairs["repair"].isin(["plain", "rectified"])].drop(
            columns="repair"
        )
        tables["robustness_summary"] = summarise_robustness(tables["robustness"])
    return {name: tables[name].reset_index(drop=True) for name in tables_for(traits)}


def _look_alikes(manifest: pd.DataFrame) -> pd.DataFrame:
    """The images that were found to be alike, largest group first."""
    table = manifest.loc[manifest["alike"] != "", ["alike", "name", "label", "split"]].set_axis(
        ["group", "path", "label", "split"], axis=1
    )
    table.insert(1, "images", table.groupby("group")["path"].transform("size"))
    return table.sort_values(["images", "group", "path"], ascending=[False, True, True])


def _with_parts(table: pd.DataFrame) -> pd.DataFrame:
    """A subject that is no pipeline has the feature and classifier `model`, or `recommended`."""
    stand_in = table["model"].where(table["model"] == RECOMMENDED, "model")
    table = table.assign(
        **{part: table[part].fillna(stand_in) if part in table else stand_in for part in _PARTS}
    )
    return table[
        list(dict.fromkeys([*table.columns.intersection(["mode"]), "model", *_PARTS, *table.columns]))
    ]
