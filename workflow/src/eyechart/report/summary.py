"""summary.json: the answers for machines."""

import json
import platform
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any

import pandas as pd

from eyechart import __version__
from eyechart.adapt.robustness import falls_off_at
from eyechart.degrade.ladder import LEVELS, describe_level, plan_ladder
from eyechart.report.answers import answers
from eyechart.report.check import check_failures
from eyechart.tables import Tables, of_pair

PACKAGES = ("numpy", "scipy", "scikit-learn", "numba", "opencv-python-headless", "pillow", "snakemake")
Json = dict[str, Any]


def summarise(tables: Tables, facts: Json, choice: Json | None, config: Json, judged: Sequence[str]) -> Json:
    summary: Json = {
        "dataset": config["name"],
        "judged": judged[0],
        "data": facts | {"notes": _notes(facts, config)},
        **dict.fromkeys(
            [
                "scores",
                "breaks",
                "class_breaks",
                "verdicts",
                "invariance",
                "repairs",
                "comparison",
                "shortcut",
            ],
            (),
        ),
        "recommended": choice,
    }
    if "model_levels" in tables:
        summary |= {
            "scores": _records(tables["model_scores"]),
            "breaks": find_breaks(tables["model_levels"], "training"),
            "class_breaks": find_breaks(tables["model_class_levels"], "label"),
            "verdicts": _records(tables["model_verification"]),
            "repairs": _records(_repairs(tables["repairs"])),
            "shortcut": _records(tables["shortcut"]),
        }
    if "invariance" in tables:
        summary["invariance"] = _records(
            of_pair(tables["invariance"], judged).drop(columns=["feature", "classifier"])
        )
    if "comparison" in tables:
        summary["comparison"] = _records(tables["comparison"])
    failures = check_failures(summary, tables.get("model_levels"), config["check"])
    summary["check"] = {"passed": not failures, "failures": failures}
    versions = {"eyechart": __version__, "python": platform.python_version(), **_versions()}
    return {
        "answers": answers(summary),
        **summary,
        "seed": config["seed"],
        "config": config,
        "versions": versions,
    }


def _records(table: pd.DataFrame) -> list[Json]:
    return json.loads(table.to_json(orient="records"))


def _versions() -> dict[str, str]:
    return {name: found.version for name in PACKAGES for found in list(metadata.distributions(name=name))[:1]}


def find_breaks(levels: pd.DataFrame, column: str) -> list[Json]:
    found = []
    for (mode, key), rows in levels[levels["mode"] != "clean"].groupby(["mode", column], sort=False):
        fall = falls_off_at(rows)
        shown = rows.iloc[fall - 1 if fall else -1]
        found.append(
            {
                "mode": mode,
                column: key,
                "falls_off_at": fall,
                "level": int(shown["eval_level"]),  # Where it falls off, or else the last.
                "strength": describe_level(mode, shown["eval_level"]),
                "original_accuracy": rows["accuracy"].iloc[0],
                "accuracy": shown["accuracy"],
            }
        )
    return found


def _repairs(repairs: pd.DataFrame) -> pd.DataFrame:
    """The repairs of the user's model, or else of the pipeline that is best without them."""
    plain = (
        repairs[repairs["repair"] == "plain"]
        .groupby(["feature", "classifier"], sort=False)["accuracy"]
        .mean()
    )
    pair = ("model", "model") if ("model", "model") in plain else plain.idxmax()
    return of_pair(repairs, pair)


def _notes(facts: Mapping[str, Any], config: Json) -> list[str]:
    notes = list(facts["notes"])
    if config["generate"]:
        notes.insert(0, f"These {config['generate']['kind']} are generated, not real images.")
    if facts["skipped"]:
        notes.append(
            f"Skipped: {', '.join(f'{kind} ({count})' for kind, count in facts['skipped'].items())}."
        )
    for mode in config["modes"]:
        ladder = plan_ladder(mode, config["framing"], config["size"], facts["smallest_side"])
        if list(ladder.shape) != config["size"]:
            notes.append(
                f"To fit the smallest image, the crop for {mode} is {ladder.shape[0]} x {ladder.shape[1]} px."
            )
        if mode in ("scale", "mixed") and ladder.scale_levels < LEVELS:
            notes.append(
                f"To fit the smallest image, shrinking in {mode} stops at level {ladder.scale_levels}."
            )
    return notes
