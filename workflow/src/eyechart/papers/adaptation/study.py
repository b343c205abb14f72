"""All experiments of the paper, for one feature and classifier in one mode."""

from itertools import product

import numpy as np

from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable
from eyechart.core.settings import Settings
from eyechart.core.tables import Tables, keyed
from eyechart.papers.adaptation.experiment import COARSE, Study
from eyechart.papers.adaptation.robustness import robustness_rows
from eyechart.papers.adaptation.sets import has_sets, plan_experiments

MOST_GRID_FEATURES = 512  # The whole grid takes time with their cube.


def run_experiments(
    validation: CrossValidation,
    letters: np.ndarray,
    sides: np.ndarray,
    adaptable: Adaptable,
    settings: Settings,
    quick: bool,
) -> Tables:
    """The tables `robustness`, `adaptive` and `reduction`. A slow classifier runs one and all levels only."""
    asked, available = settings.adaptive, validation.samples.whole.shape[1]
    counts = {min(count, available) for count in (asked.level_counts if quick else [1])} | {available}
    experiments = plan_experiments(validation.truth, letters, sides, settings.seed)
    grid = list(product(asked.bins, asked.overlaps))
    study = Study(validation.classifier, validation.samples, validation.truth, experiments)
    return keyed(
        {
            "robustness": robustness_rows(validation, experiments if has_sets(letters, sides) else None),
            "adaptive": [study.compare(adaptable, count, grid, quick) for count in sorted(counts)],
            "reduction": study.control(
                asked.bins if quick else [count for count, _ in COARSE], settings.seed
            ),
        }
    )
