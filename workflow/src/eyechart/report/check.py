"""What `--check` demands of the user's model, or else of the recommended one."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from eyechart.verify.verdict import RANKED, passes


def check_failures(
    summary: Mapping[str, Any], levels: pd.DataFrame | None, demands: Mapping[str, Any]
) -> list[str]:
    failures = [*_verdicts(summary["verdicts"], demands["auc"]), *_floors(levels, demands["floors"])]
    if (most := demands["violation_rate"]) is not None:
        failures += [
            f"{row['relation']} changes {row['rate']:.1%} of the predictions, and {most:.1%} are allowed"
            for row in summary["invariance"]
            if row["rate"] > most
        ]
    return failures


def _verdicts(verdicts: list[dict[str, Any]], auc: float) -> Iterator[str]:
    for row in (row for row in verdicts if row["mode"] == "clean"):
        if not passes(row["relation"], row["verdict"]):
            yield f"the verdict on {row['relation']} is {row['verdict']}"
        elif row["relation"] in RANKED and row["effect"] < auc:
            yield f"the effect of {row['relation']} is {row['effect']:.3f}, under {auc:g}"


def _floors(levels: pd.DataFrame | None, floors: list[dict[str, Any]]) -> Iterator[str]:
    # Of two trainings, the last is the one that ships.
    reached = (
        {} if levels is None else {(row.mode, row.eval_level): row.accuracy for row in levels.itertuples()}
    )
    for floor in floors:
        place, accuracy = (
            f"{floor['mode']} level {floor['level']}",
            reached.get((floor["mode"], floor["level"])),
        )
        if accuracy is None:
            yield f"{place} has a floor, but was not measured"
        elif accuracy < floor["accuracy"]:
            yield f"accuracy at {place} is {accuracy:.1%}, under the floor of {floor['accuracy']:.1%}"
