"""Fitting a `CellNetwork`, by multiple-instance learning (Andrews et al., 2002).

A picture is defective because of a few of its cells. Each round takes the cells that the last network found
worst: within the mask as examples of the defect, and in good pictures as the hardest counter-examples.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.neural_network import MLPClassifier

from eyechart.local.cell_network import NEVER, CellNetwork
from eyechart.local.examples import Examples
from eyechart.local.good_cells import GoodCells, scaler_of
from eyechart.local.locator import strengths

ROUNDS = 4
CELLS_EACH = 3000  # A round adds this many good cells, and takes as many of defects.
SEARCHED = 200  # It looks for hard cells in this many good images.
IN_MASK = 4  # After the first round, this many of a mask's worst cells stand for the defect.
WITHOUT_MASK = (8, 8, 2, 2)  # So many of a picture's worst cells do in each round, if it has no mask.
UNITS, PENALTY, EPOCHS, BATCH, STEP = 64, 0.5, 12, 256, 0.003
JITTER = 0.3  # Noise of this many standard deviations keeps a network from learning few defects by heart.


@dataclass(frozen=True)
class Teaching:
    examples: Examples
    kinds: np.ndarray  # The kind of defect in each image, from 1 on, or 0 for a good one.
    kind_count: int
    seed: int

    def fit(self, images: np.ndarray, good_cells: Callable[[], GoodCells]) -> CellNetwork:
        """Without a mask, the first round takes the cells that lie furthest from the `good_cells`."""
        examples, rng, versions = (
            self.examples,
            np.random.default_rng(self.seed),
            self.examples.cells.shape[1],
        )
        good, defective = images[self.kinds[images] == 0], images[self.kinds[images] > 0]
        marked = examples.marked[defective]
        has_mask = marked.any(axis=(1, 2))
        allowed, scores = marked | ~has_mask[:, None, None], rng.random(marked.shape)
        if not has_mask.all():
            scores[~has_mask] = strengths(examples.each(good_cells(), defective[~has_mask], versions))
        negatives = examples.sample(good, versions, 2 * CELLS_EACH, rng)
        scaler = scaler_of(negatives)
        for number in range(ROUNDS):
            most = np.where(has_mask, IN_MASK if number else marked.shape[2], WITHOUT_MASK[number])
            positives, kinds = self._worst(defective, np.where(allowed, scores, -np.inf), most, rng)
            labels = np.append(np.zeros(len(negatives), int), kinds)
            network = self._network(np.vstack([negatives, positives]), labels, scaler, rng)
            if number < ROUNDS - 1:
                scores = strengths(examples.each(network, defective, versions))
                negatives = np.vstack([negatives, self._hardest(rng.permutation(good)[:SEARCHED], network)])
        return network

    def _worst(
        self, images: np.ndarray, scores: np.ndarray, most: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw from the `most` highest cells of each picture, and return them with their kinds."""
        index, version = np.divmod(
            np.resize(rng.permutation(scores[..., 0].size), CELLS_EACH), scores.shape[1]
        )
        ranks = rng.integers(np.minimum(np.isfinite(scores).sum(axis=2)[index, version], most[index]))
        cell = np.argsort(-scores, axis=2, kind="stable")[index, version, ranks]
        return self.examples.cells[images[index], version, cell], self.kinds[images[index]]

    def _hardest(self, good: np.ndarray, network: CellNetwork) -> np.ndarray:
        cells = self.examples.cells
        scores = strengths(self.examples.each(network, good, cells.shape[1]))
        worst = np.argsort(-scores, axis=2, kind="stable")[..., : -(-CELLS_EACH // scores[..., 0].size)]
        return cells[good[:, None, None], np.arange(cells.shape[1])[:, None], worst].reshape(
            -1, cells.shape[3]
        )

    def _network(
        self, cells: np.ndarray, labels: np.ndarray, scaler: tuple[np.ndarray, ...], rng: np.random.Generator
    ) -> CellNetwork:
        """Fit scikit-learn's network, and fold the scaling and the good class into its weights."""
        (mean, spread), known = scaler, np.unique(labels)
        inputs = (cells - mean) / spread + JITTER * rng.standard_normal(cells.shape, np.float32)
        options = {"alpha": PENALTY, "batch_size": min(BATCH, len(cells)), "learning_rate_init": STEP}
        fitted = MLPClassifier([UNITS], random_state=np.random.RandomState(rng.integers(2**31)), **options)
        for _ in range(EPOCHS):
            fitted.partial_fit(inputs, labels, classes=known)
        hidden, last = (
            fitted.coefs_[0] / spread[:, None],
            np.vstack([fitted.coefs_[1], fitted.intercepts_[1]]),
        )
        against_good = np.zeros((UNITS + 1, self.kind_count), np.float32)
        against_good[-1] = NEVER
        against_good[:, known[1:] - 1] = last if len(known) == 2 else last[:, 1:] - last[:, :1]
        return CellNetwork(hidden, fitted.intercepts_[0] - mean @ hidden, against_good[:-1], against_good[-1])
