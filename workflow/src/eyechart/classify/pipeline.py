"""A scaler and a classifier, trained on whole images, that vote on images and their blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.classify.base import class_scores
from eyechart.classify.variant import Variant
from eyechart.core.predictions import WHOLE, Ranking, no_votes
from eyechart.core.samples import Samples

CHUNK = 256  # The number of images that are handled at a time.


def learn_scaler(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and the spread of features (..., d)."""
    scaler = StandardScaler()
    for start in range(0, len(features), CHUNK):
        scaler.partial_fit(features[start : start + CHUNK].reshape(-1, features.shape[-1]))
    return scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)


def adapted(classifier: Any, variant: Variant) -> DegradationAdaptiveClassifier:
    shape = variant.bins, variant.overlap, variant.binning, len(variant.measures)
    return DegradationAdaptiveClassifier(classifier, *shape)


@dataclass
class Pipeline:
    variant: Variant
    mean: np.ndarray
    spread: np.ndarray
    classifier: Any = None
    block_classifier: Any = None

    @classmethod
    def fit(
        cls, classifier: Any, variant: Variant, samples: Samples, labels: np.ndarray, rows: np.ndarray
    ) -> "Pipeline":
        """Train on every level of the images `rows`."""
        whole = samples.whole[rows]
        pipeline = cls(variant, *learn_scaler(whole))
        if variant.measures:
            classifier = adapted(classifier, variant)
        levels, views = samples.places

        def trained(features: np.ndarray, places: np.ndarray) -> Any:
            inputs = pipeline.inputs(features, samples.measures[rows][:, levels[places]])
            return clone(classifier).fit(inputs, np.repeat(labels[rows], places.sum()))

        pipeline.classifier = trained(whole, views == WHOLE)
        if variant.on_blocks:
            pipeline.block_classifier = trained(samples.blocks[rows], views != WHOLE)
        return pipeline

    def inputs(self, features: np.ndarray, measures: np.ndarray) -> np.ndarray:
        """Return a row per picture: its standardised features, then the measures that the variant uses."""
        size, columns = features.shape[-1], self.variant.columns
        rows = np.empty((features.size // size, size + len(columns)), np.float32)
        np.subtract(features.reshape(-1, size), self.mean, out=rows[:, :size])
        rows[:, :size] /= self.spread
        rows[:, size:] = measures.reshape(len(rows), -1)[:, columns]
        return rows

    def predict(self, samples: Samples, rows: np.ndarray, classes: Sequence[str]) -> Ranking:
        """Rank the classes for every picture of the images `rows`: (rows, levels, views)."""
        ranking = Ranking.blank((len(rows), *samples.views), classes)
        for place, classifier, inputs, shape in self._batches(samples, rows):
            scores = class_scores(classifier, inputs, np.arange(len(classes)))
            ranking[place] = Ranking.of_scores(scores.reshape(*shape, -1), classes)
        return ranking

    def votes(self, samples: Samples, rows: np.ndarray) -> np.ndarray:
        """Return only the best classes (rows, levels, views), which is all that model selection needs."""
        votes = no_votes((len(rows), *samples.views))
        for place, classifier, inputs, shape in self._batches(samples, rows):
            votes[place] = classifier.predict(inputs).reshape(shape)
        return votes

    def _batches(self, samples: Samples, rows: np.ndarray) -> Iterator[tuple[Any, Any, np.ndarray, Any]]:
        """Yield each batch's place in the result, its classifier, its inputs and the shape of its answers."""
        levels, views = samples.places
        kinds: list[Any] = [(self.classifier, samples.whole, levels[views == WHOLE], np.s_[:, WHOLE])]
        if len(samples.block_levels):
            voter = self.block_classifier or self.classifier
            kinds.append((voter, samples.blocks, levels[views != WHOLE], np.s_[samples.block_levels, 1:]))
        for start in range(0, len(rows), CHUNK):
            chunk = rows[start : start + CHUNK]
            for classifier, features, measured_at, place in kinds:
                # A block takes the measures of its whole picture, and so goes to the same bin.
                inputs = self.inputs(features[chunk], samples.measures[chunk][:, measured_at])
                shape = len(chunk), *features.shape[1:-1]
                yield (slice(start, start + CHUNK), *place), classifier, inputs, shape
