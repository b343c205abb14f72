"""All experiments of the paper for one feature and classifier."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any

import pandas as pd

from eyechart.adapt.experiment import COARSE, Study, robustness_rows
from eyechart.adapt.sets import Experiment
from eyechart.extract.samples import Shards
from eyechart.predict.votes import Folds
from eyechart.scores import Truth


def run_experiments(
    classifier: Any,
    shards: Shards,
    truth: Truth,
    folds: Folds,
    experiments: Sequence[Experiment],
    *,
    modes: Sequence[str],
    bins: Sequence[int],
    overlaps: Sequence[float],
    level_counts: Sequence[int],
    quick: bool,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """The tables `robustness`, `adaptive` and `reduction`. A slow classifier runs one and all levels only."""
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for mode in modes:
        samples = shards.load(mode, block_levels=())
        available = samples.whole.shape[1]
        counts = {min(count, available) for count in (level_counts if quick else [1])} | {available}
        study = Study(classifier, samples, truth, experiments)
        found = {
            "robustness": robustness_rows(classifier, samples, truth, folds.first_repeat()),
            "adaptive": (
                study.compare(mode, count, list(product(bins, overlaps)), quick) for count in sorted(counts)
            ),
            "reduction": study.control(bins if quick else [count for count, _ in COARSE], seed),
        }
        for name, new in found.items():
            rows[name] += [{"mode": mode, **row} for row in new]
    return {name: pd.DataFrame(table) for name, table in rows.items()}
