"""How the degradation measures follow the true level."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.samples import MEASURES


def rank_correlations(values: np.ndarray) -> np.ndarray:
    """Return Spearman's correlation of each row (images, levels) with the level, or 0 if it is constant."""
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy() - (values.shape[1] + 1) / 2
    levels = np.arange(values.shape[1]) - (values.shape[1] - 1) / 2
    spread = np.linalg.norm(ranks, axis=1) * np.linalg.norm(levels)
    return ranks @ levels / np.where(spread > 0, spread, 1)


def calibration_rows(measures: np.ndarray) -> Iterator[dict[str, Any]]:
    """Summarise measures (images, levels, 3) by their quantiles at each level and their rank correlation."""
    for name, values in zip(MEASURES, np.moveaxis(measures, -1, 0), strict=True):
        correlation = np.median(rank_correlations(values)) if values.shape[1] > 1 else np.nan
        for level, quantiles in enumerate(np.quantile(values, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0).T, 1):
            spread = dict(zip(("p5", "q1", "median", "q3", "p95"), quantiles, strict=True))
            yield {"measure": name, "level": level, **spread, "rank_correlation": correlation}
