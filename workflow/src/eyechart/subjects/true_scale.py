"""A control for verdicts on enlarged blocks: the same blocks, shown at their own scale.

Enlarging makes a fine weave coarse and a small part large, which misleads a sound model that goes by size.

A violation is tried again on about 200 images, with the blocks mirrored to fill the picture, and then on a
plain ground. If the effect is above 0.5 either way, the verdict is inconclusive.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from eyechart.core.blocks import enlarged, padded, tiled
from eyechart.core.folds import subsample
from eyechart.core.predictions import CLEAN
from eyechart.core.truth import Truth
from eyechart.degrade.pictures import Pictures
from eyechart.subjects.stream import Stream
from eyechart.subjects.subject import Subject

SAMPLE = 200  # The control is run on about this many images.


@dataclass(frozen=True)
class TrueScale:
    open_subject: Callable[[], Subject]  # It is called only if a verdict is violated.
    pictures: Pictures
    truth: Truth
    scored: np.ndarray  # These rows of the manifest are scored.

    def __call__(self, mode: str, violated: Collection[str]) -> Iterator[np.ndarray]:
        """Votes for each way of showing blocks at their own scale, on a sample that favours those classes."""
        subject, truth = self.open_subject(), self.truth
        if subject.fill is not enlarged:
            return
        settings = self.pictures.settings.model_copy(update={"relations": []})
        strata = np.where(np.isin(truth.classes, list(violated))[truth.labels], truth.labels, -1)[self.scored]
        size, rows = max(SAMPLE, 2 * (1 + len(violated))), range(len(truth.labels))
        asked = np.isin(rows, self.scored[subsample(strata, size, size, settings.seed)])
        for fill in (tiled, padded):
            stream = Stream([replace(subject, fill=fill)], replace(self.pictures, settings=settings))
            (record,) = stream(list(dict.fromkeys([CLEAN, mode])), rows, asked)
            yield record.predictions(self.pictures.facts, settings)[mode].votes
