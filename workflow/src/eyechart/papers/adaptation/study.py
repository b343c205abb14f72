"""All experiments of the paper, for one feature and classifier in one mode."""

from itertools import product

import pandas as pd

from eyechart.classify import Pair, is_quick
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import Adaptable
from eyechart.core.folds import Folds, sides_of
from eyechart.core.samples import Samples
from eyechart.core.tables import Tables, keyed
from eyechart.core.truth import Truth
from eyechart.papers.adaptation.experiment import COARSE, Study
from eyechart.papers.adaptation.robustness import robustness_rows
from eyechart.papers.adaptation.sets import has_sets, plan_experiments
from eyechart.settings.sections import Settings

MOST_GRID_FEATURES = 512  # The whole grid takes time with their cube.


def run_experiments(
    pair: Pair,
    samples: Samples,
    manifest: pd.DataFrame,
    folds: Folds,
    adaptable: Adaptable,
    settings: Settings,
) -> Tables:
    """Make the tables `robustness`, `adaptive` and `reduction`.

    A slow classifier is compared only on the first level and on all levels together.
    """
    truth = Truth.of(manifest, settings.positive)
    classifier = configured_classifier(pair.classifier, settings, truth)
    validation = CrossValidation(classifier, samples, truth, folds.first_repeat())
    letters, sides = manifest["part"].to_numpy(), sides_of(manifest)
    quick = is_quick(pair.classifier) and samples.whole.shape[-1] <= MOST_GRID_FEATURES
    section, available = settings.adaptive, samples.whole.shape[1]
    counts = {min(count, available) for count in (section.level_counts if quick else [1])} | {available}
    experiments = plan_experiments(truth, letters, sides, settings.seed)
    grid = list(product(section.bins, section.overlaps))
    study = Study(classifier, samples, truth, experiments)
    robustness = robustness_rows(validation, experiments if has_sets(letters, sides) else None)
    adaptive = [study.compare(adaptable, count, grid, quick) for count in sorted(counts)]
    reduction = study.control(section.bins if quick else [count for count, _ in COARSE], settings.seed)
    return keyed({"robustness": robustness, "adaptive": adaptive, "reduction": reduction})
