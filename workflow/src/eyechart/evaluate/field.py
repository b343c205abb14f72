"""The tables on a field. If the simulation does not explain it, all that rests on that is left empty."""

from collections.abc import Iterator

import pandas as pd

from eyechart.core.intervals import with_interval
from eyechart.core.predictions import FIELD
from eyechart.core.tables import Row, Tables
from eyechart.evaluate.field_trial import FieldTrial
from eyechart.field.reading import MOST_UNEXPLAINED, Reading, quantities

# These are quantities in the table `field`, beside the camera's.
ACCURACY, AGREEMENT, TRUE_ACCURACY, UNEXPLAINED = "accuracy", "agreement", "true_accuracy", "unexplained"
TRUE_GAIN = "true_gain"  # Over the baseline.


def field_tables(reading: Reading, trial: FieldTrial, baseline: FieldTrial | None = None) -> Tables:
    explained = reading.is_explained
    rows = [row if explained else {"quantity": row["quantity"]} for row in _faults(reading)]
    rows.append({"quantity": UNEXPLAINED, "value": round(reading.unexplained, 4)})
    expected = trial.expected("value") if explained else {}
    rows.append({"quantity": ACCURACY if trial.labelled else AGREEMENT, **expected})
    if true := trial.true_accuracy("value"):
        rows.append({"quantity": TRUE_ACCURACY, **true})
        rows += [{"quantity": TRUE_GAIN, **trial.true_gain("value", baseline)}] if baseline else []
    causes = pd.DataFrame(
        list(trial.causes()) * explained, columns=["cause", "gain", "gain_low", "gain_high"]
    )
    return {
        "field": pd.DataFrame(rows, columns=["quantity", "value", "value_low", "value_high"]),
        "field_classes": _classes(trial, explained),
        "field_causes": causes.sort_values("gain", ascending=False, kind="stable"),
    }


def _faults(reading: Reading) -> Iterator[Row]:
    """Yield each fault's mean over the field."""
    for name in quantities({}):
        mixtures = map(reading.mixture, ("chain", "milder", "harsher"))
        means = [round(sum(share * quantities(chain)[name] for chain, share in each), 2) for each in mixtures]
        yield {"quantity": name, **with_interval("value", means[0], min(means), max(means))}


def clear_faults(reading: Reading) -> dict[str, Row]:
    """The faults whose interval rules out that there is none."""
    rows, none = {row["quantity"]: row for row in _faults(reading)}, quantities({})
    return {
        name: row for name, row in rows.items() if not row["value_low"] <= none[name] <= row["value_high"]
    }


def _classes(trial: FieldTrial, explained: bool) -> pd.DataFrame:
    """A row for each class of the lab, and for each other answer."""
    labels = sorted(set(trial.labels)) if trial.labelled and explained else []
    rows = [trial.expected(ACCURACY, label) for label in labels]
    expected = pd.DataFrame(rows, labels, [ACCURACY, f"{ACCURACY}_low", f"{ACCURACY}_high"], float)
    table = expected.join(trial.mix.astype(float), how="outer").fillna(dict.fromkeys(trial.mix, 0))
    right = pd.Series(trial.field.labels == trial.field_labels).groupby(trial.field_labels).mean()
    table = table.assign(other_mix=(table["other_mix"] > 0) & explained, **{TRUE_ACCURACY: right})
    return table.rename_axis("label").reset_index()


def picture_table(reading: Reading) -> pd.DataFrame:
    """List the field's pictures with the faults of their group, and the worst of each group first."""
    rows = []
    for number, group in enumerate(reading.groups, 1):
        faults = {name: round(value, 2) for name, value in quantities(group.chain).items()}
        about = {"group": number, "explained": group.explained, **(faults if group.explained else {})}
        rows += [{"path": reading.pictures[member].name, **about} for member in group.members]
    return pd.DataFrame(rows, columns=["path", "group", "explained", *quantities({})])


def without_unexplained(tables: Tables) -> Tables:
    """A simulation that does not explain the field says nothing about it, so its rows are dropped."""
    if (
        "field" not in tables
        or tables["field"].query("quantity == @UNEXPLAINED")["value"].max() <= MOST_UNEXPLAINED
    ):
        return tables
    return {
        name: table[table["mode"] != FIELD] if "mode" in table else table for name, table in tables.items()
    }
