"""The votes behind Study 2: repeated cross-validation, by forest size and by block layout."""

from collections.abc import Sequence

import numpy as np

from eyechart.classify.crossval import CrossValidation
from eyechart.classify.variant import PLAIN
from eyechart.core.predictions import no_votes


def votes_by_trees(validation: CrossValidation, trees: Sequence[int] | None) -> dict[int, np.ndarray]:
    """Votes (runs, images, views) by the number of trees, or under 0 for a classifier without any.

    The smaller forests are the first trees of the largest.
    """
    folds, samples = validation.folds, validation.samples
    votes = {size: no_votes((*folds.outer.shape, samples.views[1])) for size in sorted(trees or [0])}
    if trees:
        validation.classifier.set_params(trees=max(trees))
    for run, _, train, test in folds.splits():
        pipeline = validation.fit(PLAIN, train)
        for size, cast in votes.items():
            if trees:
                pipeline.classifier.set_params(trees=size)
            cast[run, test] = pipeline.votes(samples, test)[:, 0]
    return votes
