"""These relations need no labels: a changed image should keep its prediction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eyechart.core.intervals import rate
from eyechart.core.predictions import ABSENT, Predictions
from eyechart.core.tables import Tables
from eyechart.core.truth import Truth


def invariance_tables(
    related: Predictions, truth: Truth, names: np.ndarray, relations: Sequence[str]
) -> Tables:
    """Tabulate the rate at which each relation is broken, and the images that break it."""
    labels = related.labels[0]
    scored = labels[:, 0] != ABSENT
    broken = (labels[:, 1:] != labels[:, :1])[scored]
    rates = [
        {"relation": relation, "images": len(each), "violations": each.sum()}
        | rate("rate", each, truth.sources[scored])
        for relation, each in zip(relations, broken.T, strict=True)
    ]
    rows, columns = np.nonzero(broken)
    answers = np.array(related.names, object)[labels[scored]]
    offenders = pd.DataFrame({"relation": np.array(relations)[columns], "path": names[scored][rows]})
    offenders = offenders.assign(before=answers[rows, 0], after=answers[rows, columns + 1])
    offenders = offenders.sort_values(["relation", "path"])
    return {"invariance": pd.DataFrame(rates), "invariance_images": offenders}
