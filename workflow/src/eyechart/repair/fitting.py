"""Fitting the exposure, the routes, their filters and their experts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.spatial.distance import cdist

from eyechart.repair.assembly import UNTREATED, Treatments
from eyechart.repair.damage import damage, grouped
from eyechart.repair.expert import fit_expert
from eyechart.repair.exposure import Exposure
from eyechart.repair.filters import Filters
from eyechart.repair.layout import BORROWING_ROUTES, LEVELS_PER_EXPERT, Layout
from eyechart.repair.router import Router, measurements
from eyechart.repair.split_graph import Expert, SplitGraph
from eyechart.repair.training_pairs import Pairs, Sampler

CHUNK = 64  # This many pictures are held as planes at once.
CLEAN_PICTURES = 400  # The router learns from this many what to leave alone.
STAGES = 3  # A fitting advances this often, and then once for each expert.


class Routes(NamedTuple):
    """Routes are numbered from 0 here, and those with a treatment of their own come first."""

    of_pair: np.ndarray
    members: list[np.ndarray]  # The pairs that each treatment is fitted on.
    expert_of: list[int]  # The expert of each treatment.
    treatment_of: list[int]  # The treatment of each route.

    def behind(self, expert: int) -> dict[int, np.ndarray]:
        """The members of each treatment that has this expert."""
        return {index: rows for index, rows in enumerate(self.members) if self.expert_of[index] == expert}

    def treatments(self, near_clean: np.ndarray) -> list[int]:
        """A route near clean pictures borrows no treatment, as it may hold a whole class of them."""
        borrows = np.arange(len(self.treatment_of)) >= len(self.members)
        return np.where(borrows & near_clean, UNTREATED, self.treatment_of).tolist()


@dataclass(frozen=True)
class Fitting:
    split: SplitGraph
    sampler: Sampler
    layout: Layout
    threads: int = 1
    advance: Callable[[], Any] = lambda: None

    def run(self) -> Treatments:
        space, layout = self.split.space, self.layout
        combined = layout.combined(layout.pairs_each)
        pairs = self.sampler.draw(combined + layout.others(layout.pairs_each // LEVELS_PER_EXPERT))
        treated = pairs[: len(combined)] if layout.is_aimed else pairs
        exposure = Exposure.fit(space, treated.degraded, treated.clean)
        self.advance()

        routes = self._routes(pairs, self._damages(pairs, exposure), len(combined))
        clean, values = (
            measurements(space, exposure, each) for each in (pairs.clean[:CLEAN_PICTURES], pairs.degraded)
        )
        router = Router.fit(
            [clean, *(values[routes.of_pair == each] for each in range(len(routes.treatment_of)))]
        )
        self.advance()

        groups = (pairs[each] for each in routes.members)
        filters = Filters.fit(space, exposure, groups, len(routes.members), self._seed)
        self.advance()

        tasks = (
            delayed(self._expert)(pairs, routes.behind(each), filters)
            for each in range(routes.expert_of[-1] + 1)
        )
        experts = Parallel(self.threads, backend="threading")(tasks)
        of_route = routes.treatments(near_clean=router.margins[1:] > 0)
        return Treatments(router, filters, experts, routes.expert_of, [UNTREATED, *of_route])

    def _damages(self, pairs: Pairs, exposure: Exposure) -> np.ndarray:
        """Return the damage that each picture still has once its exposure is restored."""
        space = self.split.space
        chunks = (pairs[start : start + CHUNK] for start in range(0, len(pairs), CHUNK))
        return np.concatenate(
            [damage(exposure.of(space, each.degraded), space.planes(each.clean)) for each in chunks]
        )

    def _routes(self, pairs: Pairs, damages: np.ndarray, combined: int) -> Routes:
        """The first `combined` pairs are those of combined faults."""
        first = grouped(damages[:combined], self.layout.combined_routes, self._seed)
        count = int(first.max()) + 1
        members = [self._members(damages[:combined], first == route) for route in range(count)]
        if self.layout.is_aimed:
            of_pair = np.append(first, count + grouped(damages[combined:], BORROWING_ROUTES, self._seed))
            centres = np.array([damages[of_pair == route].mean(axis=0) for route in range(of_pair.max() + 1)])
            return Routes(
                of_pair, members, list(range(count)), cdist(centres, centres[:count]).argmin(axis=1).tolist()
            )
        levels = self.layout.pure_levels
        kinds = zip(pairs.modes[combined:], pairs.levels[combined:].tolist(), strict=True)
        of_pair = np.array([*first, *(count + levels.index(kind) for kind in kinds)])
        members += [np.flatnonzero(of_pair == count + index) for index in range(len(levels))]
        shared = [count + index for index, group in enumerate(self.layout.pure) for _ in group]
        return Routes(of_pair, members, [*range(count), *shared], list(range(len(members))))

    def _members(self, damages: np.ndarray, own: np.ndarray) -> np.ndarray:
        """Choose the pairs to fit a treatment on: its route's own, and the nearest if those are few."""
        distances = np.linalg.norm(damages - damages[own].mean(axis=0), axis=1)
        return np.argsort(np.where(own, 0, distances), kind="stable")[: self.layout.pairs_each]

    def _expert(self, pairs: Pairs, members: dict[int, np.ndarray], filters: Filters) -> Expert:
        """Fit one expert behind several filters, each on its own pairs."""
        filtered = np.concatenate(
            [filters.batch(pairs.degraded[rows], index) for index, rows in members.items()]
        )
        clean = self.split.space.batch(pairs.clean[np.concatenate(list(members.values()))])
        expert = fit_expert(self.split, filtered, clean, self._seed)
        self.advance()
        return expert

    @property
    def _seed(self) -> int:
        return self.sampler.pictures.settings.seed
