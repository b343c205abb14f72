"""Histograms of a per-pixel code in overlapping boxes, visiting each pixel once.

Only pixels whose whole neighbourhood lies inside a box count. A histogram sums to one, or to zero if nothing
was counted.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eyechart.core.jit import compiled
from eyechart.features.batches import Boxes, Counts, Pixels, checked_boxes

Weights = NDArray[np.int32] | None


def interiors(boxes: ArrayLike, images: Pixels, margin: int) -> Boxes:
    """Check the boxes, and locate them in a map that omits `margin` pixels on every side of the image.

    What remains of a box depends on no pixel outside it, so it equals the map of the crop. A box with
    nothing left becomes (0, 0, 0, 0).
    """
    inner = checked_boxes(boxes, images)
    inner[:, 2:] -= 2 * margin
    inner[(inner[:, 2:] <= inner[:, :2]).any(axis=1)] = 0
    return inner


class BoxHistograms:
    """This cuts a map into cells along all box edges, counts each cell, and adds up the cells of each box.

    Sums are integers, so they are exactly those of counting each box alone.
    """

    def __init__(self, boxes: Boxes, bins: int) -> None:
        self.bins = bins
        self.row_cuts = np.unique(boxes[:, ::2])
        self.column_cuts = np.unique(boxes[:, 1::2])
        self.spans = np.empty(boxes.shape, np.int64)
        self.spans[:, ::2] = np.searchsorted(self.row_cuts, boxes[:, ::2])
        self.spans[:, 1::2] = np.searchsorted(self.column_cuts, boxes[:, 1::2])

    def __call__(self, codes: Pixels, weights: Weights = None) -> Counts:
        """Return the (boxes, bins) totals of a map of codes below `bins` that contains all the boxes."""
        totals = np.zeros((len(self.spans), self.bins), np.int64)
        _tally(codes, weights, self.row_cuts, self.column_cuts, self.spans, totals)
        return totals


@compiled
def _tally(
    codes: Pixels, weights: Weights, row_cuts: Counts, column_cuts: Counts, spans: Boxes, totals: Counts
) -> None:
    cell = np.empty(totals.shape[1], np.int64)
    for i in range(len(row_cuts) - 1):
        for j in range(len(column_cuts) - 1):
            cell[:] = 0
            for y in range(row_cuts[i], row_cuts[i + 1]):
                # Unsigned indices spare numba its check for negative ones.
                for x in range(np.uint64(column_cuts[j]), np.uint64(column_cuts[j + 1])):
                    cell[codes[y, x]] += 1 if weights is None else weights[y, x]
            for box in range(len(spans)):
                if spans[box, 0] <= i < spans[box, 2] and spans[box, 1] <= j < spans[box, 3]:
                    for code in range(len(cell)):
                        totals[box, code] += cell[code]
