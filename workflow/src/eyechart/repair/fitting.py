"""The whole repair: fit on some sources, and choose on others."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from eyechart.backends.network import Network
from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.errors import InputError
from eyechart.repair.assembly import Assembly, Route, Treatment
from eyechart.repair.choice import choose, classes_of, compare
from eyechart.repair.expert import fit_expert
from eyechart.repair.filters import filtered_batch, fit_filters
from eyechart.repair.input_space import InputSpace
from eyechart.repair.router import Router, measurements
from eyechart.repair.split_graph import SplitGraph
from eyechart.repair.training_pairs import TrainingPairs

LEVELS_PER_EXPERT = 4
BATCH = 16
WORDS = {
    Treatment.ORIGINAL: "original",
    Treatment.FILTER: "filter",
    Treatment.EXPERT: "filter and refitted layers",
}

Group = tuple[str, Sequence[int]]  # A mode, and those of its levels that share a denoiser and an expert.


@dataclass(frozen=True)
class Fitting:
    space: InputSpace
    pairs: TrainingPairs
    validation: TrainingPairs  # Pictures of other sources, on which the treatments are chosen.
    sources: np.ndarray  # The source of each validation image.
    threads: int = 1
    progress: Callable[[int, int], Any] = lambda done, total: None

    def run(self) -> tuple[onnx.ModelProto, list[Row]]:
        """Return the repaired network, and a row on the choice for each level."""
        with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
            clean = self.pairs.clean()
            self._require_workable(clean[:1], Path(folder, "bare.onnx"))
            fitted = self._in_parallel(delayed(self._fit)(group, clean) for group in self._groups)
            routes, values = zip(*(each for group in fitted for each in group), strict=True)
            router = Router.fit([measurements(self.space, clean), *values])
            assembly = Assembly(self.split, self.space, router, routes)
            rows = list(self._choices(assembly, Path(folder)))
        treatments = [row["treatment"] for row in rows]
        return assembly.model(treatments), [row | {"treatment": WORDS[row["treatment"]]} for row in rows]

    @cached_property
    def split(self) -> SplitGraph:
        return SplitGraph(self.space.network.path)

    def _require_workable(self, pictures: np.ndarray, file: Path) -> None:
        """Take the network apart and put it together again, before the long work."""
        try:
            onnx.save(Assembly(self.split, self.space, Router(*np.empty((4, 0))), []).model([]), file)
            self._outputs(Network(str(file)), pictures)
        except Exception as error:  # The errors of onnx and onnxruntime share no base class.
            cause = " ".join(str(error.__cause__ or error).split())[:400]
            raise InputError(f"{self.space.network.path}: its graph cannot be repaired: {cause}") from error

    def _fit(self, group: Group, clean: np.ndarray) -> list[tuple[Route, np.ndarray]]:
        """Fit the routes of a group, and return each with the router's measurements of its pictures."""
        (mode, levels), space = group, self.space
        degraded = self.pairs.of(mode, levels)
        values = [measurements(space, pictures) for pictures in degraded]
        filters = fit_filters(space, degraded, clean, self._seed)
        self._advance()

        rows = np.arange(len(clean))
        level_of = (rows % len(self.pairs.rows) + rows // len(self.pairs.rows)) % len(levels)
        batches = filtered_batch(space, degraded[level_of, rows], filters, level_of), space.batch(clean)
        del degraded
        expert = fit_expert(self.split, space.network.inlet, *batches, self._seed, self._advance)
        routes = [Route(mode, level, each, expert) for level, each in zip(levels, filters, strict=True)]
        return list(zip(routes, values, strict=True))

    def _choices(self, assembly: Assembly, folder: Path) -> Iterator[Row]:
        """Choose each route's treatment on all the pictures that the router sends to it, from any level."""
        networks = {Treatment.ORIGINAL: self.space.network}
        for treatment in list(Treatment)[1 : 3 if self.split.layers else 2]:
            file = folder / f"{treatment}.onnx"
            onnx.save(assembly.model([treatment] * len(assembly.routes)), file)
            networks[treatment] = Network(str(file))
        targets = self._outputs(self.space.network, self.validation.clean())

        def examine(mode: str, level: int) -> tuple[np.ndarray, list[np.ndarray]]:
            (pictures,) = self.validation.of(mode, [level])
            close = [compare(self._outputs(network, pictures), targets) for network in networks.values()]
            self._advance()
            return assembly.router.routes(measurements(self.space, pictures)), close

        levels = [(CLEAN, 1), *((route.mode, route.level) for route in assembly.routes)]
        examined = self._in_parallel(delayed(examine)(*each) for each in levels)
        taken, close = map(np.array, zip(*examined, strict=True))
        sources, classes = (np.resize(each, taken.shape) for each in (self.sources, classes_of(targets)))
        for number, (mode, level) in enumerate(levels[1:], 1):
            here = taken == number
            by_treatment = {treatment: close[:, index][here] for index, treatment in enumerate(networks)}
            evidence = choose(by_treatment, sources[here], classes[here])
            strength = self.pairs.pictures.ladder(mode).degradation.describe(level)
            row = {"mode": mode, "level": level, "strength": strength, **evidence._asdict()}
            yield row | {"recognised": float(here[number].mean()), "clean_share": float(here[0].mean())}

    def _outputs(self, network: Network, pictures: np.ndarray) -> np.ndarray:
        batches = np.split(pictures, range(BATCH, len(pictures), BATCH))
        return np.concatenate([network(batch, self.space.normalisation) for batch in batches])

    def _in_parallel(self, tasks: Iterator[Any]) -> list[Any]:
        return Parallel(self.threads, backend="threading")(tasks)

    def _advance(self) -> None:
        steps = sum(1 + len(self.split.layers) + len(levels) for _, levels in self._groups)
        self.progress(next(self._steps), 1 + steps)

    @cached_property
    def _steps(self) -> Iterator[int]:
        return count(1)

    @cached_property
    def _groups(self) -> list[Group]:
        pictures = self.pairs.pictures
        ladders = {mode: range(2, 1 + pictures.ladder(mode).levels) for mode in pictures.settings.modes}
        return [
            (mode, part.tolist())
            for mode, levels in ladders.items()
            if levels
            for part in np.array_split(levels, -(-len(levels) // LEVELS_PER_EXPERT))
        ]

    @property
    def _seed(self) -> int:
        return self.pairs.pictures.settings.seed
