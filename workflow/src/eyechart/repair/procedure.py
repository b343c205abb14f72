"""Repairing a network on a run's images, writing repaired.onnx, and describing it for the report."""

import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pandas as pd
from threadpoolctl import threadpool_limits

from eyechart.backends.network import Network
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.outputs import main_output
from eyechart.core.pixels import with_channels
from eyechart.degrade.pictures import Pictures
from eyechart.errors import InputError
from eyechart.io.store import PathLike, atomic
from eyechart.repair.assembly import Assembly
from eyechart.repair.choice import class_count, classes_of
from eyechart.repair.cost import costs, size_of
from eyechart.repair.description import Classes, RepairDescription
from eyechart.repair.fitting import STAGES, Fitting
from eyechart.repair.input_space import InputSpace
from eyechart.repair.layout import Layout
from eyechart.repair.split_graph import SplitGraph
from eyechart.repair.training_pairs import Sampler
from eyechart.repair.validation import Ask, Validation

MOST_BYTES = 2**31 - 2**24  # An ONNX file holds 2 GB, of which the filters need a little.
CHOOSING_SHARE, LEAST_CHOOSING = 0.25, 8  # The share and the least number of sources held out to choose on.
TIMED = 8  # The number of clean pictures, and of degraded ones, on which the networks are timed.
BATCH = 16


@dataclass(frozen=True)
class Repair:
    network: Network
    normalisation: Normalisation
    pictures: Pictures
    manifest: pd.DataFrame
    threads: int = 1
    progress: Callable[[int, int], Any] = lambda done, total: None

    def write(self, target: PathLike, metadata: Mapping[str, str] | None = None) -> RepairDescription:
        """Fit on the manifest's training side, write the repaired network, and return its description.

        `metadata` is what the files beside the original say, which the new file must know by itself.
        """
        start = time.process_time()
        sources = used_sources(self.manifest, self.pictures.settings.repair_images)
        outputs = self._asking(self.network)(self._clean(sources.index))
        fitted, chosen = divide(sources, classes_of(outputs))
        split, choosing = self._workable_split(chosen[0]), Sampler(self.pictures, chosen)
        with threadpool_limits(1):
            treatments, routes = self._validation(split, choosing).run(self._fitting(split, fitted).run())
        model = Assembly(split, treatments).model()
        onnx.helper.set_model_props(
            model, {**(metadata or {}), **{each.key: each.value for each in model.metadata_props}}
        )
        with atomic(target) as partial:
            onnx.save(model, partial, format="protobuf")
        seconds = round(time.process_time() - start, 1)

        timed = choosing.draw(self._layout.combined(1)[:TIMED])
        both = costs([self.network.path, str(target)], self.normalisation, timed.clean, timed.degraded)
        layers = [{"name": layer.name, "kind": layer.kind} for layer in split.layers]
        classes, is_aimed = self._classes(sources, outputs), self._layout.is_aimed
        return RepairDescription(len(fitted), len(chosen), is_aimed, classes, seconds, layers, routes, *both)

    def _fitting(self, split: SplitGraph, rows: list[int]) -> Fitting:
        done, steps = count(1), STAGES + self._layout.experts + 1  # The last step is the validation.
        sampler = Sampler(self.pictures, rows)
        return Fitting(split, sampler, self._layout, self.threads, lambda: self.progress(next(done), steps))

    def _validation(self, split: SplitGraph, sampler: Sampler) -> Validation:
        original = self._asking(self.network)
        return Validation(split, sampler, self.manifest["source"], self._layout, original, self._open)

    @cached_property
    def _layout(self) -> Layout:
        return Layout.of(self.pictures)

    def _workable_split(self, row: int) -> SplitGraph:
        """Take the network apart and put it together again, before the long work."""
        self._require_room(2 * size_of(self.network.path))  # Simplifying a graph can double it.
        try:
            split = SplitGraph(InputSpace(self.network, self.normalisation, self.pictures.frame.shape))
            self._open(Assembly(split).model())(self._clean([row]))
        except Exception as error:  # The errors of onnx and onnxruntime share no base class.
            cause = " ".join(str(error.__cause__ or error).split())[:400]
            raise InputError(f"{self.network.path}: its graph cannot be repaired: {cause}") from error
        self._require_room(split.model.ByteSize() + self._layout.experts * split.expert_bytes)
        return split

    def _require_room(self, size: int) -> None:
        if size > MOST_BYTES:
            advice = " A repair for `conditions` is smaller." * (not self._layout.is_aimed)
            cause = f"its repair could take {size / 2**30:.1f} GB, and an ONNX file holds 2 GB"
            raise InputError(f"{self.network.path}: {cause}.{advice}")

    def _classes(self, sources: pd.Series, outputs: np.ndarray) -> Classes:
        """A network that answers in labels may know more of them than it gave."""
        named = len(self.network.metadata.classes or ()), self.manifest["label"].nunique()
        known = class_count(outputs) if outputs.shape[1] > 1 else max(class_count(outputs), *named)
        return Classes.of(sources.groupby(classes_of(outputs)).nunique().tolist(), known)

    def _clean(self, rows: Iterable[int]) -> np.ndarray:
        return with_channels(np.stack(list(map(self.pictures.original, rows))), colour=True)

    def _open(self, model: onnx.ModelProto) -> Ask:
        with tempfile.TemporaryDirectory() as folder:
            onnx.save(model, file := Path(folder, "model.onnx"))
            return self._asking(Network(str(file), self.threads, self.pictures.settings.model.device))

    def _asking(self, network: Network) -> Ask:
        def ask(pictures: np.ndarray) -> np.ndarray:
            batches = np.split(pictures, range(BATCH, len(pictures), BATCH))
            outputs = (network.run(network.batch(batch, self.normalisation)) for batch in batches)
            return np.concatenate(
                [
                    main_output(each, len(batch), widths).reshape(len(batch), -1)
                    for each, batch in zip(outputs, batches, strict=True)
                ]
            )

        widths = {len(self.pictures.facts.all_classes)}

        return ask


def used_sources(manifest: pd.DataFrame, most: int) -> pd.Series:
    """Return the source of each row that is used. Each source gives one image before any gives two."""
    usable = manifest[(manifest["split"] == "train") & ~manifest["idle"]]
    return usable.loc[usable.groupby("source").cumcount().sort_values(kind="stable").index[:most], "source"]


def divide(sources: pd.Series, classes: np.ndarray) -> tuple[list[int], list[int]]:
    """Return the rows to fit on and those to choose on. Each class gives the same share of its sources."""
    by_class = (
        pd.Series(classes, sources).groupby(level=0, sort=False).first().to_frame("class").groupby("class")
    )
    places = ((by_class.cumcount() + 0.5) / by_class["class"].transform("size")).sort_values(kind="stable")
    choosing = sources.isin(places.index[: max(int(CHOOSING_SHARE * len(places)), LEAST_CHOOSING)])
    return sources.index[~choosing].tolist(), sources.index[choosing].tolist()
