"""A scaler and a classifier, trained on whole images, that vote on images and their blocks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from eyechart.classify.adaptive import DegradationAdaptiveClassifier
from eyechart.extract.samples import Samples
from eyechart.predict.variant import Variant
from eyechart.predict.votes import blank

CHUNK = 256  # Images that vote at a time.


def learn_scaler(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the spread of features (..., d)."""
    scaler = StandardScaler()
    for start in range(0, len(features), CHUNK):
        scaler.partial_fit(features[start : start + CHUNK].reshape(-1, features.shape[-1]))
    return scaler.mean_.astype(np.float32), scaler.scale_.astype(np.float32)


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
            settings = variant.bins, variant.overlap, variant.binning, len(variant.measures)
            classifier = DegradationAdaptiveClassifier(classifier, *settings)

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

    def votes(self, samples: Samples, rows: np.ndarray) -> np.ndarray:
        """Class indices (rows, levels, views)."""
        votes = blank((len(rows), *samples.views))
        for start in range(0, len(rows), CHUNK):
            chunk, out = rows[start : start + CHUNK], votes[start : start + CHUNK]
            out[..., 0] = self._predict(self.classifier, samples.whole[chunk], samples.measures[chunk])
            if len(samples.block_levels):
                voter = self.block_classifier or self.classifier
                out[:, samples.block_levels, 1:] = self._predict(voter, *_blocks(samples, chunk))
        return votes

    def _predict(self, classifier: Any, features: np.ndarray, measures: np.ndarray) -> np.ndarray:
        return classifier.predict(self.inputs(features, measures)).reshape(features.shape[:-1])


def _blocks(samples: Samples, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features of blocks, and their parents' measures: a block goes to its parent's bin."""
    return samples.blocks[rows], samples.measures[rows][:, samples.block_levels, None]
