"""Time the features and the scale measure beside the plain library way, on generated 128 x 128 patches.

The references come from tests/, which must be on the import path.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.feature import hog, local_binary_pattern

import references
import soh_reference
from eyechart import features, measures

SIDE = 128
ROUNDS = 5

# Work, our function of a batch, and the baseline's name and function of one patch.
CASES = [
    (
        "lbp",
        features.lbp,
        "scikit-image local_binary_pattern",
        partial(local_binary_pattern, P=8, R=1, method="nri_uniform"),
    ),
    (
        "hog",
        features.hog,
        "scikit-image hog with one cell",
        partial(hog, pixels_per_cell=(SIDE, SIDE), cells_per_block=(1, 1), block_norm="L1"),
    ),
    ("scale measure", measures.scale, "49 x SciPy gaussian_laplace", references.scale_with_scipy),
    ("fra", features.fra, "NumPy reference", references.fra),
    ("ecm", features.ecm, "NumPy reference", references.ecm),
    ("soh", features.soh, "NumPy reference", lambda patch: soh_reference.soh([patch])),
    ("scalespace", features.scalespace, "NumPy reference", references.scalespace),
]


def measure() -> list[tuple[str, str, float, float]]:
    """Rows of (work, baseline name, baseline seconds, eyechart seconds), per patch."""
    patches = _patches()
    return [
        (work, name, _seconds(baseline, patches[:4]) / 4, _seconds(ours, [patches]) / len(patches))
        for work, ours, name, baseline in CASES
    ]


def _patches() -> NDArray[np.uint8]:
    """64 random textures that take turns through four grain sizes."""
    rng = np.random.default_rng(0)
    fields = [ndimage.gaussian_filter(rng.normal(size=(SIDE, SIDE)), sigma) for sigma in [0.5, 1, 2, 4] * 16]
    return np.array([128 + 40 * field / field.std() for field in fields]).clip(0, 255).astype(np.uint8)


def _seconds(function: Callable[[Any], object], arguments: Any) -> float:
    """Processor time for one call per argument. The fastest round counts, which leaves out compilation."""
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        for argument in arguments:
            function(argument)
        rounds.append(time.process_time() - start)
    return min(rounds)
