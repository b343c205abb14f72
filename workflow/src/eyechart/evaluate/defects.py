"""The tables of an inspection: which defects pass as good, and whether a model points at them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from eyechart.core.cells import is_on_defect, peak_of
from eyechart.core.intervals import rate
from eyechart.core.predictions import ABSENT, Predictions, Ranking
from eyechart.core.tables import Row
from eyechart.core.truth import Truth

FOUND, MISSED, FALSE_ALARM, PASSED = "found", "missed", "false alarm", "passed"
LOCATION_COLUMNS = [
    "outcome",
    "path",
    "source",
    "label",
    "predicted",
    "score",
    "peak_x",
    "peak_y",
    "on_defect",
]
DEFECT_COLUMNS = ["label", "images", "passed", "missed", "missed_low", "missed_high"]


def defect_rows(clean: Predictions, truth: Truth, kinds: np.ndarray) -> Iterator[Row]:
    """Yield for each kind of defect how many of its clean images pass as good."""
    votes = clean.labels[0, :, 0]
    defective = (votes != ABSENT) & truth.is_defect(truth.labels)
    for kind in np.unique(kinds[defective]):
        rows = np.flatnonzero(defective & (kinds == kind))
        passed = votes[rows] == truth.good
        yield {"label": kind, "images": len(rows), "passed": passed.sum()} | rate(
            "missed", passed, truth.sources[rows]
        )


def location_row(
    image: Mapping[Any, Any], answer: Ranking, chances: np.ndarray, mask: np.ndarray | None, good: str
) -> Row:
    """Describe a local model's answer to an image, which is given by its row of the manifest."""
    predicted, is_defective = answer.names[answer.votes], image["label"] != good
    outcome = [[PASSED, FALSE_ALARM], [MISSED, FOUND]][is_defective][predicted != good]
    on_defect = float(is_on_defect(chances, mask)) if is_defective and mask is not None else np.nan
    peak, score = peak_of(chances, (image["height"], image["width"])), round(float(answer.scores[0]), 4)
    values = outcome, image["name"], image["source"], image["kind"], predicted, score, *peak, on_defect
    return dict(zip(LOCATION_COLUMNS, values, strict=True))
