"""What `--check` demands of the user's models, or else of the recommended one."""

from collections.abc import Iterator

import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.settings import Check
from eyechart.core.tables import Tables
from eyechart.evaluate.verdict import RANKED, passes


def check_failures(tables: Tables, demands: Check) -> Iterator[str]:
    """From the tables of one subject."""
    if "model_verification" in tables:
        yield from _verdicts(tables["model_verification"], demands.auc)
    yield from _floors(tables.get("model_levels"), demands)
    if demands.violation_rate is not None and "invariance" in tables:
        for row in tables["invariance"].query("rate > @demands.violation_rate").itertuples():
            yield f"{row.relation} changes {row.rate:.1%} of the predictions, too many"
    if "model_differences" in tables:
        for row in tables["model_differences"].query("worse").itertuples():
            yield f"in the mode {row.mode} it is {-100 * row.gain:.1f} points worse than the baseline"


def _verdicts(verdicts: pd.DataFrame, auc: float) -> Iterator[str]:
    for row in verdicts[verdicts["mode"] == CLEAN].itertuples():
        if not passes(row.relation, row.verdict):
            yield f"the verdict on {row.relation} is {row.verdict}"
        elif row.relation in RANKED and row.effect < auc:
            yield f"the effect of {row.relation} is {row.effect:.3f}, under {auc:g}"


def _floors(levels: pd.DataFrame | None, demands: Check) -> Iterator[str]:
    # Of two trainings, the last is the one that ships.
    reached = (
        {} if levels is None else {(row.mode, row.eval_level): row.accuracy for row in levels.itertuples()}
    )
    for floor in demands.floors:
        place, accuracy = f"{floor.mode} level {floor.level}", reached.get((floor.mode, floor.level))
        if accuracy is None:
            yield f"{place} has a floor, but was not measured"
        elif accuracy < floor.accuracy:
            yield f"accuracy at {place} is {accuracy:.1%}, under the floor of {floor.accuracy:.1%}"
