"""Relations that need no labels: a changed image should keep its prediction."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eyechart.scores import ABSENT, rate


def violations(original: np.ndarray, changed: np.ndarray) -> np.ndarray:
    """Where predictions (images, relations) differ from those of the originals (images,)."""
    return changed != original[:, None]


def invariance_rows(
    original: np.ndarray, changed: np.ndarray, sources: np.ndarray, relations: Sequence[str]
) -> Iterator[dict[str, Any]]:
    scored = original != ABSENT
    for relation, broken in zip(relations, violations(original, changed)[scored].T, strict=True):
        yield {
            "relation": relation,
            "images": len(broken),
            "violations": broken.sum(),
            **rate("rate", broken, sources[scored]),
        }


def offenders(
    original: np.ndarray, changed: np.ndarray, names: pd.Series, relations: Sequence[str]
) -> pd.DataFrame:
    rows, columns = np.nonzero(violations(original, changed))
    table = pd.DataFrame({"relation": np.array(relations, str)[columns], "path": names.to_numpy()[rows]})
    return table.sort_values(["relation", "path"], ignore_index=True)
