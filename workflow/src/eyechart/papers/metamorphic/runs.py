"""The votes behind Study 2: repeated cross-validation, by forest size and by block layout."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import PLAIN
from eyechart.core.folds import make_folds, sides_of
from eyechart.core.predictions import no_votes
from eyechart.core.samples import Samples
from eyechart.core.truth import Truth
from eyechart.settings.sections import Settings


def study_votes(
    classifier: str, views: np.ndarray, manifest: pd.DataFrame, settings: Settings
) -> dict[int, np.ndarray]:
    """Cross-validate a classifier on features (images, views, d), as often as the study asks for."""
    truth = Truth.of(manifest, settings.positive)
    runs = max(settings.study.runs, settings.study.analysis_runs)
    folds = make_folds(truth, sides_of(manifest), folds=settings.folds, repeats=runs, seed=settings.seed)
    estimator = configured_classifier(classifier, settings, truth)
    validation = CrossValidation(estimator, Samples.of_views(views), truth, folds)
    return votes_by_trees(validation, settings.study.trees if classifier == "rf" else None)


def votes_by_trees(validation: CrossValidation, trees: Sequence[int] | None) -> dict[int, np.ndarray]:
    """Return votes (runs, images, views) by the number of trees, which is 0 for other classifiers.

    The smaller forests are the first trees of the largest.
    """
    folds, samples = validation.folds, validation.samples
    votes = {size: no_votes((*folds.outer.shape, samples.views[1])) for size in sorted(trees or [0])}
    if trees:
        validation.classifier.set_params(trees=max(trees))
    for run, _, train, test in folds.splits():
        pipeline = validation.fit(PLAIN, train)
        for size in votes:
            if trees:
                pipeline.classifier.set_params(trees=size)
            votes[size][run, test] = pipeline.votes(samples, test)[:, 0]
    return votes
