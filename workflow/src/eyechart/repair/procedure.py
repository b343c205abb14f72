"""From a network and a run's images to repaired.onnx, and to what the report says of it."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.parts.feed import Feed
from eyechart.parts.network import Network
from eyechart.repair.canvas import Canvas
from eyechart.repair.cost import costs, size_of
from eyechart.repair.fitting import Fitting
from eyechart.repair.lessons import CHOOSING_PIXELS, FITTING_PIXELS, Lessons
from eyechart.store import PathLike, atomic

MOST_BYTES = 2**30  # One ONNX file holds twice as much.
CHOOSING_SHARE, LEAST_CHOOSING = 0.25, 8  # Of the sources that a repair may use.
TIMED = 8  # Pictures of each kind.


def repair(
    network: Network,
    feed: Feed,
    pictures: Pictures,
    manifest: pd.DataFrame,
    target: PathLike,
    threads: int = 1,
    progress: Callable[[int, int], Any] = lambda done, total: None,
) -> dict[str, Any]:
    """Fit on the manifest's training side, write the repaired network, and return its description."""
    if size_of(network.path) > MOST_BYTES:
        raise InputError(
            f"{network.path}: a network of over {MOST_BYTES >> 30} GB cannot be repaired in one file"
        )
    start, (fitted, chosen) = time.process_time(), divide(manifest, pictures.settings.repair_images)
    exam = Lessons(pictures, chosen, CHOOSING_PIXELS)
    fitting = Fitting(
        Canvas(network, feed, pictures.frame.shape),
        Lessons(pictures, fitted, FITTING_PIXELS),
        exam,
        manifest["source"].to_numpy()[chosen],
        threads,
        progress,
    )
    model, routes = fitting.run()
    with atomic(target) as partial:
        onnx.save(model, partial, format="protobuf")
    seconds = time.process_time() - start
    batches = _timed_pictures(Lessons(pictures, chosen[:TIMED], 0), routes)
    return {
        "fitted_on": len(fitted),
        "chosen_on": len(chosen),
        "processor_seconds": round(seconds, 1),
        "layers": [{"name": layer.name, "kind": layer.kind} for layer in fitting.anatomy.layers],
        "routes": routes,
        **costs({"original": network.path, "repaired": str(target)}, feed, batches),
    }


def divide(manifest: pd.DataFrame, most: int) -> tuple[list[int], list[int]]:
    """The rows to fit on and those to choose on. Each source gives one image before any gives two."""
    usable = manifest[(manifest["split"] == "train") & ~manifest["idle"]]
    taken = usable.loc[usable.groupby("source").cumcount().sort_values(kind="stable").index[:most], "source"]
    sources = taken.unique()
    choosing = taken.isin(sources[: max(int(CHOOSING_SHARE * len(sources)), LEAST_CHOOSING)])
    return taken.index[~choosing].tolist(), taken.index[choosing].tolist()


def _timed_pictures(lessons: Lessons, routes: Sequence[dict[str, Any]]) -> dict[str, np.ndarray]:
    """Clean ones, and those of the level that gains most."""
    best = max(routes, key=lambda route: route["gain"])
    return {CLEAN: lessons.clean(), "degraded": lessons.of(best["mode"], [best["level"]])[0]}
