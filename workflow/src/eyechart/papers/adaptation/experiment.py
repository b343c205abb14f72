"""Traditional against adaptive classification (the paper's Figs. 2 to 4), and its control.

As in the paper, these tables hold plain accuracies.

`rf`, `svm`, the user's classifiers and features of over 512 values are slow to refit per subset, so they get
three settings instead of 45, at one and at all levels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from statsmodels.stats.contingency_tables import mcnemar

from eyechart.classify.grid import grid_predictions, rows_of
from eyechart.classify.variant import JOINT, Adaptable, Variant
from eyechart.core.predictions import ABSENT
from eyechart.core.samples import MEASURES, Samples
from eyechart.core.scores import gain
from eyechart.core.truth import Truth
from eyechart.papers.adaptation.sets import Experiment

EQUAL_COUNT = tuple(product((1, 3, 5, 9), (0.5, 1.0)))
COARSE = ((1, 0.0), (5, 0.08), (9, 0.08))  # The grid for classifiers that are slow to refit per subset.


def mcnemar_p(first: np.ndarray, second: np.ndarray) -> float:
    """Run McNemar's exact test on whether each of two classifiers was right."""
    return float(mcnemar(np.bincount(2 * first + second, minlength=4).reshape(2, 2), exact=True).pvalue)


@dataclass(frozen=True)
class Study:
    classifier: Any
    samples: Samples
    truth: Truth
    experiments: Sequence[Experiment]

    def compare(
        self, adaptable: Adaptable, levels: int, grid: Sequence[tuple[int, float]], quick: bool
    ) -> dict[str, Any]:
        """Make one row of the adaptive table, for the first `levels` levels of a mode."""
        measures = [(name,) for name in adaptable.measures]
        by_width, by_count = (grid, EQUAL_COUNT) if quick else (COARSE, EQUAL_COUNT[:3])
        papers = [Variant(each, "width", *cell) for each in measures for cell in by_width]
        ours = [Variant(each, "count", *cell) for each in measures for cell in by_count]
        settings = [Variant(measures[0]), *papers, *ours, *(JOINT if quick and adaptable.joint else ())]
        predicted = self._predict(self.samples, levels, settings)
        traditional, _ = self._tuned(predicted, [0])
        adaptive, chosen = self._tuned(predicted, range(1, 1 + len(papers)))
        extended, _ = self._tuned(predicted, range(1 + len(papers), len(settings)))
        right = [(each == self.truth.labels[:, None])[each != ABSENT] for each in (traditional, adaptive)]
        return {
            "levels": levels,
            "traditional": self._accuracy(traditional),
            "adaptive": self._accuracy(adaptive),
            "mcnemar_p": mcnemar_p(*right),
            **gain(adaptive, traditional, self.truth, balanced=False),
            "equal_count": self._accuracy(extended),
            "settings": "; ".join(settings[index].name for index in chosen),
        }

    def control(self, bins: Sequence[int], seed: int) -> Iterator[dict[str, Any]]:
        """Train on a random 1 / C of the data. The subsets are as large, but not similarly degraded."""
        chance = np.random.default_rng(seed).random(self.samples.measures.shape, np.float32)
        settings = [Variant(MEASURES[:1], "count", count) for count in (1, *bins)]
        predicted = self._predict(replace(self.samples, measures=chance), chance.shape[1], settings)
        full, *reduced = (self._tuned(predicted, [index])[0] for index in range(len(settings)))
        for count, labels in zip(bins, reduced, strict=True):
            change = gain(labels, full, self.truth, balanced=False)
            yield {"subsets": count, "accuracy": self._accuracy(labels), **change}

    def _predict(self, samples: Samples, levels: int, settings: Sequence[Variant]) -> list[np.ndarray]:
        """Return the labels (settings, test images, levels) of each experiment."""
        samples, shape = samples.at_levels(slice(levels)), (len(settings), -1, levels)
        sides = (rows_of(samples, self.truth.labels, train, test) for train, test, _ in self.experiments)
        return [grid_predictions(self.classifier, *each, settings).reshape(shape) for each in sides]

    def _tuned(self, predicted: Sequence[np.ndarray], among: Sequence[int]) -> tuple[np.ndarray, list[int]]:
        """Return labels (images, levels). Each experiment uses the setting that was best in the other."""
        labels = np.full((len(self.truth.labels), predicted[0].shape[-1]), ABSENT)
        chosen = []
        for by_setting, (_, test, tuned_by) in zip(predicted, self.experiments, strict=True):
            if tuned_by is not None:
                expected = self.truth.labels[self.experiments[tuned_by].test, None]
                right = predicted[tuned_by][list(among)] == expected
                chosen.append(among[int(right.sum(axis=(1, 2)).argmax())])
                labels[test] = by_setting[chosen[-1]]
        return labels, chosen

    def _accuracy(self, labels: np.ndarray) -> float:
        scored = [test for _, test, tuned_by in self.experiments if tuned_by is not None]
        return float(np.mean([(labels[test] == self.truth.labels[test, None]).mean() for test in scored]))
