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
from eyechart.core.predictions import Ranking, no_votes
from eyechart.core.samples import Samples

CHUNK = 256  # Images that vote at a time.


def learn_scaler(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the spread of features (..., d)."""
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

        def trained(features: np.ndarray, measures: np.ndarray) -> Any:
            inputs = pipeline.inputs(features, measures)
            return clone(classifier).fit(inputs, np.repeat(labels[rows], len(inputs) // len(rows)))

        pipeline.classifier = trained(whole, samples.measures[rows])
        if variant.on_blocks:
            pipeline.block_classifier = trained(*_blocks(samples, rows))
        return pipeline

    def inputs(self, features: np.ndarray, measures: np.ndarray) -> np.ndarray:
        """One row per sample: its standardised features, then the measures that the variant adapts to."""
        size = features.shape[-1]
        rows = np.empty((*features.shape[:-1], size + len(self.variant.measures)), np.float32)
        np.subtract(features, self.mean, out=rows[..., :size])
        rows[..., :size] /= self.spread
        rows[..., size:] = measures[..., self.variant.columns]
        return rows.reshape(-1, rows.shape[-1])

    def predict(self, samples: Samples, rows: np.ndarray, classes: Sequence[str]) -> Ranking:
        """Ranking (rows, levels, views)."""
        found = Ranking.blank((len(rows), *samples.views), classes)
        for place, classifier, inputs, shape in self._batches(samples, rows):
            scores = class_scores(classifier, inputs, np.arange(len(classes)))
            found[place] = Ranking.of_scores(scores.reshape(*shape, -1), classes)
        return found

    def votes(self, samples: Samples, rows: np.ndarray) -> np.ndarray:
        """The best classes alone (rows, levels, views), which is all that a choice among pipelines needs."""
        votes = no_votes((len(rows), *samples.views))
        for place, classifier, inputs, shape in self._batches(samples, rows):
            votes[place] = classifier.predict(inputs).reshape(shape)
        return votes

    def _batches(self, samples: Samples, rows: np.ndarray) -> Iterator[tuple[Any, Any, np.ndarray, Any]]:
        """Where each batch lies in the result, who answers it, its inputs, and the shape of the answers."""
        for start in range(0, len(rows), CHUNK):
            chunk, place = rows[start : start + CHUNK], slice(start, start + CHUNK)
            whole = samples.whole[chunk]
            yield (
                np.s_[place, :, 0],
                self.classifier,
                self.inputs(whole, samples.measures[chunk]),
                whole.shape[:-1],
            )
            if len(samples.block_levels):
                voter, (blocks, measures) = self.block_classifier or self.classifier, _blocks(samples, chunk)
                yield (
                    np.s_[place, samples.block_levels, 1:],
                    voter,
                    self.inputs(blocks, measures),
                    blocks.shape[:-1],
                )


def _blocks(samples: Samples, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features of blocks, and their parents' measures: a block goes to its parent's bin."""
    return samples.blocks[rows], samples.measures[rows][:, samples.block_levels, None]
