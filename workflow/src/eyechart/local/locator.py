"""From the scores of a picture's cells to its class and its map."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from eyechart.core.cells import CELL
from eyechart.local.cell_network import CellNetwork
from eyechart.local.good_cells import GoodCells

WORST_CELLS = 2  # A picture is judged by the mean of this many.
SOFT = 2.0  # Log odds beyond this are damped in a map, so that its peak stands out even in single precision.


@dataclass(frozen=True)
class Locator:
    """The scorer has an output for each class but the good one. The slope and offset make it log odds."""

    scorer: CellNetwork | GoodCells
    good: int
    slope: float
    offset: float

    def examine(self, cells: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the class scores (n, boxes, classes) and the maps of cells (n, rows, columns, d)."""
        outputs = self.scorer(cells)
        parts = (
            outputs[:, top // CELL : -(-bottom // CELL), left // CELL : -(-right // CELL)]
            for top, left, bottom, right in boxes
        )
        evidence = np.stack([pooled(part.reshape(len(part), -1, part.shape[3])) for part in parts], axis=1)
        return self.scores(evidence), special.expit(SOFT * np.arcsinh(self._odds(outputs) / SOFT))

    def scores(self, evidence: np.ndarray) -> np.ndarray:
        """The good class wins only if all defects together are less likely, however unsure their kind is."""
        chance, shares = special.expit(self._odds(evidence)), special.softmax(evidence, axis=-1)
        scores = np.insert(chance[..., None] * shares, self.good, (1 - chance) * shares.max(axis=-1), axis=-1)
        return scores / scores.sum(axis=-1, keepdims=True)

    def _odds(self, outputs: np.ndarray) -> np.ndarray:
        return self.slope * strengths(outputs).astype(float) + self.offset


def strengths(outputs: np.ndarray) -> np.ndarray:
    """Join a scorer's outputs (..., kinds) into one for a defect of any kind."""
    highest = outputs.max(axis=-1)
    return highest + np.log(np.exp(outputs - highest[..., None]).sum(axis=-1))


def pooled(outputs: np.ndarray) -> np.ndarray:
    """Average the outputs (..., cells, kinds) of the worst cells."""
    worst = np.argsort(strengths(outputs), axis=-1, kind="stable")[..., -WORST_CELLS:, None]
    return np.take_along_axis(outputs, worst, axis=-2).mean(axis=-2)
