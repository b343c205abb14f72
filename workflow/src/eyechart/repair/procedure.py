"""Repairing a network on a run's images, writing repaired.onnx, and describing it for the report."""

import time
from collections.abc import Callable
from typing import Any

import onnx
import pandas as pd

from eyechart.backends.network import Network
from eyechart.backends.normalisation import Normalisation
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.io.store import PathLike, atomic
from eyechart.repair.cost import costs, size_of
from eyechart.repair.description import RepairDescription
from eyechart.repair.fitting import Fitting
from eyechart.repair.input_space import InputSpace
from eyechart.repair.training_pairs import CHOOSING_PIXELS, FITTING_PIXELS, TrainingPairs

MOST_BYTES = 2**30  # One ONNX file holds twice as much.
CHOOSING_SHARE, LEAST_CHOOSING = 0.25, 8  # The share and the least number of sources held out to choose on.
TIMED = 8  # The number of clean pictures, and of degraded ones, on which the networks are timed.


def repair(
    network: Network,
    normalisation: Normalisation,
    pictures: Pictures,
    manifest: pd.DataFrame,
    target: PathLike,
    threads: int = 1,
    progress: Callable[[int, int], Any] = lambda done, total: None,
) -> RepairDescription:
    """Fit on the manifest's training side, write the repaired network, and return its description."""
    if size_of(network.path) > MOST_BYTES:
        limit = f"{MOST_BYTES >> 30} GB"
        raise InputError(f"{network.path}: a network of over {limit} cannot be repaired in one file")
    start, (fitted, chosen) = time.process_time(), divide(manifest, pictures.settings.repair_images)
    space = InputSpace(network, normalisation, pictures.frame.shape)
    training = TrainingPairs(pictures, fitted, FITTING_PIXELS)
    validation = TrainingPairs(pictures, chosen, CHOOSING_PIXELS)
    fitting = Fitting(space, training, validation, manifest["source"].to_numpy()[chosen], threads, progress)
    model, routes = fitting.run()
    with atomic(target) as partial:
        onnx.save(model, partial, format="protobuf")
    seconds = time.process_time() - start
    timed, best = TrainingPairs(pictures, chosen[:TIMED], 0), max(routes, key=lambda route: route["gain"])
    batches = timed.clean(), timed.of(best["mode"], [best["level"]])[0]
    layers = [{"name": layer.name, "kind": layer.kind} for layer in fitting.split.layers]
    both = costs([network.path, str(target)], normalisation, *batches)
    return RepairDescription(len(fitted), len(chosen), round(seconds, 1), layers, routes, *both)


def divide(manifest: pd.DataFrame, most: int) -> tuple[list[int], list[int]]:
    """Return the rows to fit on and those to choose on. Each source gives one image before any gives two."""
    usable = manifest[(manifest["split"] == "train") & ~manifest["idle"]]
    taken = usable.loc[usable.groupby("source").cumcount().sort_values(kind="stable").index[:most], "source"]
    sources = taken.unique()
    choosing = taken.isin(sources[: max(int(CHOOSING_SHARE * len(sources)), LEAST_CHOOSING)])
    return taken.index[~choosing].tolist(), taken.index[choosing].tolist()
