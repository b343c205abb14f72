"""Trying the treatments on other sources than they were fitted on, and keeping those that help."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import onnx
import pandas as pd

from eyechart.core.predictions import CLEAN
from eyechart.core.tables import Row
from eyechart.repair.assembly import UNTREATED, Assembly, Treatments
from eyechart.repair.choice import Changes, classes_of, compare, kept, weigh_routes
from eyechart.repair.layout import Layout
from eyechart.repair.router import measurements
from eyechart.repair.split_graph import SplitGraph
from eyechart.repair.training_pairs import ORDINARY, Pairs, Sampler

PAIRS_EACH = 24  # About this many are tried for each route, and twice as many for combined faults.
CLEAN_VIEWS = 4

Ask = Callable[[np.ndarray], np.ndarray]  # It gives a network's outputs for RGB pictures.


@dataclass(frozen=True)
class Validation:
    split: SplitGraph
    sampler: Sampler
    sources: pd.Series  # The source of each row of the manifest.
    layout: Layout
    original: Ask
    open: Callable[[onnx.ModelProto], Ask]

    def run(self, treatments: Treatments) -> tuple[Treatments, list[Row]]:
        """Return the treatments that stay, and a row on each route. It is judged on all that it is sent."""
        pairs, space = self._pairs(), self.split.space
        taken = treatments.router.routes(measurements(space, treatments.filters.exposure, pairs.degraded))
        clean_shares = np.bincount(taken[pairs.modes == CLEAN], minlength=len(treatments.of_route))
        clean_shares = clean_shares / clean_shares.sum()
        treated, routes = self.open(Assembly(self.split, treatments).model()), range(1, len(clean_shares))
        changes = self._changes(pairs[taken > 0], treated)
        evidence = weigh_routes(changes, taken[taken > 0], self._kin(treatments))
        rows, of_route = [], [UNTREATED]
        for route, each, stays in zip(
            routes, evidence, kept(evidence, self.layout.combined_routes), strict=True
        ):
            of_route.append(treatments.of_route[route] if stays else UNTREATED)
            row = {"route": route, **self._typical(pairs[taken == route]), "treatment": self._in_words(stays)}
            rows.append(row | each._asdict() | {"clean_share": float(clean_shares[route])})
        return replace(treatments, of_route=of_route), rows

    def _pairs(self) -> Pairs:
        """Draw degraded pairs, and add some clean pictures as their own twins."""
        pairs = self.sampler.draw(self.layout.combined(2 * PAIRS_EACH) + self.layout.others(PAIRS_EACH))
        clean = pairs[: CLEAN_VIEWS * len(self.sampler.rows)]
        modes, levels = np.full(len(clean), CLEAN), np.ones(len(clean), int)
        return pairs.joined(replace(clean, degraded=clean.clean, modes=modes, levels=levels))

    def _kin(self, treatments: Treatments) -> list[int]:
        """Give each route a number, which it shares with the neighbouring pure levels of its expert."""
        return list(range(len(treatments.of_route) - 1) if self.layout.is_aimed else treatments.expert_of)

    def _changes(self, pairs: Pairs, treated: Ask) -> Changes:
        targets = self.original(pairs.clean)
        after, before = (compare(ask(pairs.degraded), targets) for ask in (treated, self.original))
        return Changes(after - before, self.sources[pairs.rows].to_numpy(), classes_of(targets))

    def _typical(self, pairs: Pairs) -> Row:
        """Name the commonest mode among a route's pictures, and its middle level there."""
        if not len(pairs := pairs[pairs.modes != CLEAN]):
            return dict.fromkeys(["mode", "level", "strength"])
        mode = pd.Series(pairs.modes).mode()[0]
        level = int(np.median(pairs.levels[pairs.modes == mode]))
        strength = "combined faults"
        if mode != ORDINARY:
            strength = self.sampler.pictures.ladder(mode).degradation.describe(level)
        return {"mode": mode, "level": level, "strength": strength}

    def _in_words(self, stays: bool) -> str:
        return "filter" + " and refitted layers" * bool(self.split.layers) if stays else "original"
