"""Weighted sums of a picture's rows, which resampling and smearing come down to."""

import numpy as np

from eyechart.core.jit import compiled

BITS = 22  # Weights are whole numbers with this many bits after the point, as in Pillow.


def fixed_point(weights: np.ndarray) -> np.ndarray:
    return np.trunc(weights * 2**BITS + np.copysign(0.5, weights)).astype(np.int32)


@compiled
def row_sums(values: np.ndarray, starts: np.ndarray, weights: np.ndarray, length: int) -> np.ndarray:
    """Sum runs of flat uint8 `values` into rows of that length. `starts` and `weights` are (rows, terms)."""
    rows, sums = np.empty((len(starts), length), np.uint8), np.empty(length, np.int32)
    for row in range(len(starts)):
        sums[:] = 1 << (BITS - 1)
        for term in range(starts.shape[1]):
            run, weight = values[starts[row, term] :], weights[row, term]
            for place in range(length if weight else 0):
                sums[place] += np.int32(weight * np.int32(run[place]))
        for place in range(length):
            rows[row, place] = min(max(sums[place] >> BITS, 0), 255)
    return rows
