"""Time the (C, d) grid and a whole texture study beside a plain script, on generated images.

Both sides run in this process, so the workflow's start-up of a second or two per job is not counted.
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage.transform import rescale
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

import references
import routines
from eyechart import features, measures
from eyechart.classify.build import build_classifier
from eyechart.classify.grid import Rows, grid_predictions
from eyechart.classify.variant import Variant
from eyechart.data.textures import write_textures
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.table import DEGRADATIONS
from eyechart.images import load

GRID = list(product(range(1, 34, 4), (0, 0.02, 0.04, 0.06, 0.08)))
FEATURES, CLASSIFIERS, MODES = ("lbp", "fra", "hog", "ecm"), ("nn", "knn", "lin"), ("blur", "noise", "scale")
CLASSES, PER_CLASS = 4, 6
PLAIN = {work: baseline for work, _, _, baseline in routines.CASES}


def measure() -> list[tuple[str, str, float, float]]:
    """Rows of (work, baseline name, baseline seconds, eyechart seconds)."""
    warnings.simplefilter("ignore")
    X, y = make_classification(3600, 59, n_informative=20, n_classes=10, random_state=0)
    rows = Rows(X.astype(np.float32), np.random.default_rng(0).normal(size=(3600, 3)), y)
    sides = rows.take(np.arange(1800)), rows.take(np.arange(1800, 3600))
    with tempfile.TemporaryDirectory() as folder:
        write_textures(Path(folder), classes=CLASSES, per_class=PER_CLASS, size=576)
        images = [load(path) for path in sorted(Path(folder).glob("*/*"))]
    our_describe(images[0], "blur")  # These two compile the routines before they are timed.
    our_grid(*sides)
    grids = [_seconds(grid, *sides) for grid in (plain_grid, our_grid)]
    studies = [
        _seconds(study, images, *way) for way in ((plain_describe, plain_grid), (our_describe, our_grid))
    ]
    return [
        ("the (C, d) grid, 1,800 + 1,800 samples", "a scikit-learn refit per setting", *grids),
        (f"the texture study, {len(images)} images", "those baselines in a plain script", *studies),
    ]


def study(images: list[np.ndarray], describe: Callable, grid: Callable) -> None:
    """Degrade, describe and measure; then the grid, for half of the images against the other half."""
    labels = np.repeat(np.arange(len(images)) // PER_CLASS, 9)
    first = np.repeat(np.arange(len(images)) % 2 == 0, 9)
    for mode in MODES:
        *described, measured = map(
            np.concatenate, zip(*(describe(image, mode) for image in images), strict=True)
        )
        for values in described:
            scaled = (values - values[first].mean(axis=0)) / (values[first].std(axis=0) + 1e-9)
            rows = Rows(scaled.astype(np.float32), measured[:, None], labels)
            grid(rows.take(first), rows.take(~first))


def our_describe(image: np.ndarray, mode: str) -> list[np.ndarray]:
    levels = Ladder(DEGRADATIONS[mode], Frame("crop")).pictures(image)
    return [*(getattr(features, name)(levels) for name in FEATURES), getattr(measures, mode)(levels)]


def our_grid(train: Rows, test: Rows) -> None:
    for name in CLASSIFIERS:
        grid_predictions(
            build_classifier(name), train, test, [Variant(("blur",), "width", *cell) for cell in GRID]
        )


def plain_describe(image: np.ndarray, mode: str) -> list[np.ndarray]:
    levels = [_plain_level(image.astype(float), mode, step) for step in range(9)]
    functions = [
        lambda patch: np.bincount(PLAIN["lbp"](patch).astype(int).ravel(), minlength=59),
        *(PLAIN[name] for name in FEATURES[1:]),
        PLAIN["scale measure"] if mode == "scale" else getattr(references, mode),
    ]
    return [np.array([function(patch) for patch in levels]) for function in functions]


def _plain_level(image: np.ndarray, mode: str, step: int) -> np.ndarray:
    if mode == "blur":
        image = ndimage.gaussian_filter(image, step / 2)
    elif mode == "scale":
        image = rescale(image, 2 ** (-step / 4), anti_aliasing=True)
    start = (len(image) - 128) // 2
    patch = image[start : start + 128, start : start + 128]
    if mode == "noise":
        patch = patch + np.random.default_rng(step).normal(0, 4 * step, patch.shape)
    return patch.round().clip(0, 255).astype(np.uint8)


def plain_grid(train: Rows, test: Rows) -> None:
    low, span = train.measures[:, 0].min(), np.ptp(train.measures[:, 0]) + 1e-5
    known, unknown = (((rows.measures[:, 0] - low) / span).clip(0, 1 - 1e-5) for rows in (train, test))
    for name, (bins, overlap) in product(CLASSIFIERS, GRID):
        for cell in np.unique((unknown * bins).astype(int)):
            members = (known * bins - cell >= -overlap) & (known * bins - cell < 1 + overlap)
            subset = train.take(members) if members.sum() >= 5 else train
            if 1 < (classes := len(set(subset.labels))) < len(subset.labels):  # Or else the solver fails.
                k = 1 if name == "nn" else max(len(subset.labels) // classes // 4, 1)
                classifier = (
                    LinearDiscriminantAnalysis("lsqr", 0.01) if name == "lin" else KNeighborsClassifier(k)
                )
                classifier.fit(subset.features, subset.labels).predict(
                    test.features[(unknown * bins) // 1 == cell]
                )


def _seconds(function: Callable, *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start
