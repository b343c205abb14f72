"""A field may be a mixture, such as day and night. This divides it into groups, each with its faults."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eyechart.field.faults import with_shot_noise
from eyechart.field.lab import Lab, Survey
from eyechart.field.matching import Match, match
from eyechart.field.reading import Group

DIVISIONS = 2  # A group may be halved this often.
MIXED = 4  # A group is tried in halves if its faults vary this many times as much as one condition's.
LEAST_MEMBERS = 5
SHOWN = 3  # This many of the worst members get a twin from the lab.


@dataclass(frozen=True)
class Grouping:
    lab: Lab
    survey: Survey
    statistics: np.ndarray  # Those of the field's pictures.

    def groups(self) -> list[Group]:
        """Return the groups, with the largest first."""
        members = np.arange(len(self.statistics))
        matches = self._divided(members, self._match(members), DIVISIONS)
        return sorted((self._group(*each) for each in matches), key=lambda group: -len(group.members))

    def _divided(self, members: np.ndarray, whole: Match, times: int) -> Iterator[tuple[np.ndarray, Match]]:
        """Halves that differ in their content, and not in their faults, match worse than the whole does."""
        spread, places = whole.widest_spread()
        if times and spread > MIXED and len(members) >= 2 * LEAST_MEMBERS:
            halves = [(half, self._match(half)) for half in (members[each] for each in _halves(places))]
            if sum(len(half) * each.gap**2 for half, each in halves) / len(members) < whole.gap**2 + 1:
                for half, each in halves:
                    yield from self._divided(half, each, times - 1)
                return
        yield members, whole

    def _match(self, members: np.ndarray) -> Match:
        return match(self.statistics[members], self.lab, np.median(self._guesses[members], axis=0))

    @cached_property
    def _guesses(self) -> np.ndarray:
        """A forest's rough point for each picture, from which a search starts."""
        from sklearn.ensemble import ExtraTreesRegressor  # Slow to import.

        forest = ExtraTreesRegressor(60, max_features=0.3, min_samples_leaf=2, random_state=0)
        return forest.fit(self.survey.statistics, self.survey.points).predict(self.statistics)

    def _group(self, members: np.ndarray, matched: Match) -> Group:
        ends = (matched.point + side * matched.margins for side in (0, -1, 1))
        chains = [self.lab.units.chain(point) for point in ends]
        noisy = with_shot_noise(chains[0])
        if noisy != chains[0] and matched.gap_to(self.lab.under(noisy)) < matched.gap + 0.2:
            chains = list(map(with_shot_noise, chains))
        order = np.argsort(-matched.offsets @ matched.point, kind="stable")
        twins = [self.lab.rows[index] for index in matched.twins(order[:SHOWN])]
        chain, milder, harsher = chains
        return Group(members[order].tolist(), chain, milder, harsher, matched.is_explained, twins)


def _halves(places: np.ndarray) -> list[np.ndarray]:
    """Cut points on a line where the two sides differ most, by Otsu's rule."""
    order, below = (
        np.argsort(places, kind="stable"),
        np.arange(LEAST_MEMBERS, len(places) - LEAST_MEMBERS + 1),
    )
    sums = np.cumsum(places[order] - places.mean())[below - 1]
    return np.split(order, [below[np.argmax(sums**2 / below / (len(places) - below))]])
