"""The votes behind Study 2 of Xu et al.: repeated cross-validation, by forest size and by block layout."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from eyechart.extract.samples import Samples
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.predict.votes import Folds, blank


def study_votes(
    classifier: Any, samples: Samples, labels: np.ndarray, folds: Folds, trees: Sequence[int] | None
) -> Iterator[tuple[str, np.ndarray]]:
    """Votes (runs, images, views), named by the number of trees, or 0 for a classifier without any.

    The smaller forests are the first trees of the largest.
    """
    sizes = sorted(trees or [0])
    if trees:
        classifier.set_params(trees=sizes[-1])
    votes = blank((len(sizes), *folds.outer.shape, *samples.views))
    for run, _, train, test in folds.splits():
        pipeline = Pipeline.fit(classifier, Variant(), samples, labels, train)
        for index, size in enumerate(sizes):
            if trees:
                pipeline.classifier.set_params(trees=size)
            votes[index, run, test] = pipeline.votes(samples, test)
    yield from ((str(size), cast[:, :, 0]) for size, cast in zip(sizes, votes, strict=True))
