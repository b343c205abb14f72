"""Finding the faults under which the lab's pictures have the same statistics as some from the field.

This is the method of simulated moments (McFadden, 1989). Differences are weighed against how much single
pictures vary, so whatever depends on the content counts for little.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, spatial

from eyechart.field.faults import AXES, DIM, LENS
from eyechart.field.lab import Lab
from eyechart.field.search import Search

SEARCHED = 12  # The search runs on this many images.
SHRINKAGE = 0.05  # A covariance is drawn this far towards its diagonal.
MISFIT = 0.1  # No simulation is trusted to give a statistic more exactly than this.
# A field of only one of the lab's classes leaves a gap of up to 3. A blur of a shape that is not simulated
# leaves more, the wider it is.
MOST_GAP, MOST_GAP_OF_LENS = 3.5, 5
LEAST_SPREAD = 0.06  # Pictures whose faults differ by less than this have the same ones.
LEAST_MARGIN = 0.015


@dataclass(frozen=True)
class Match:
    lab: Lab
    field: np.ndarray  # The statistics of the field's pictures.
    point: np.ndarray
    slopes: np.ndarray

    @cached_property
    def simulated(self) -> np.ndarray:
        return self.lab.at(self.point)

    @cached_property
    def gap(self) -> float:
        return self.gap_to(self.simulated)

    def gap_to(self, simulated: np.ndarray) -> float:
        """The distance of the means beyond what chance leaves, in standard deviations of the clean lab."""
        field, lab = (each @ self._as_clean.T for each in (self.field, simulated))
        by_chance = lab.var(axis=0).sum() * self._sampling
        return float(np.sqrt(max(np.square(field.mean(axis=0) - lab.mean(axis=0)).sum() - by_chance, 0)))

    @property
    def is_explained(self) -> bool:
        return bool(self.gap <= MOST_GAP + MOST_GAP_OF_LENS * self.point[LENS].max())

    @cached_property
    def offsets(self) -> np.ndarray:
        """How far each of the field's pictures lies from the point, as far as one picture can tell."""
        return (self.field - self.simulated.mean(axis=0)) @ self._gain.T

    @property
    def margins(self) -> np.ndarray:
        """Half of each axis's interval: for chance, and for the part of the gap that may lie along it."""
        spreads = np.maximum(self.offsets.std(axis=0), np.sqrt(self._scatter.diagonal()))
        return spreads * np.sqrt(4 * self._sampling + self.gap**2 / 4) + LEAST_MARGIN

    def widest_spread(self) -> tuple[float, np.ndarray]:
        """The line on which the field varies most times as much as one condition: that ratio, and places."""
        floor = LEAST_SPREAD**2 * np.eye(len(AXES))
        ratios, directions = linalg.eigh(np.cov(self.offsets.T) + floor, self._scatter + floor)
        return float(ratios[-1]), self.offsets @ directions[:, -1]

    def twins(self, members: np.ndarray) -> np.ndarray:
        """For some of the field's pictures, the lab's image that is most like each."""
        field, lab = (each @ self._as_clean.T for each in (self.field[members], self.simulated))
        return spatial.distance.cdist(field, lab).argmin(axis=1)

    @property
    def _sampling(self) -> float:
        return 1 / len(self.field) + 1 / len(self.simulated)

    @cached_property
    def _as_clean(self) -> np.ndarray:
        return _whitening(self.lab.clean)

    @cached_property
    def _gain(self) -> np.ndarray:
        whitening = _whitening(self.simulated)
        slopes = whitening @ self.slopes
        return linalg.solve(slopes.T @ slopes + 4 * np.eye(len(AXES)), slopes.T) @ whitening

    @property
    def _scatter(self) -> np.ndarray:
        """The covariance of the offsets of pictures that all have the same faults."""
        return np.cov(self._gain @ self.simulated.T)


def match(field: np.ndarray, lab: Lab, start: np.ndarray) -> Match:
    """Search on a few of the lab's images, and twice let all of them show what is still missing."""

    def search_from(point: np.ndarray) -> Search:
        simulated = lab.at(point)
        gap = field.mean(axis=0) - simulated.mean(axis=0)
        return Search(lab.first(SEARCHED), point, _whitening(simulated, field), gap)

    search = search_from(start)
    search.descend(2)
    # A blur can pass for smooth content, for another blur or for dim light, each of which traps a descent.
    others = [search.with_one_blur(axis, start[DIM]) for axis in range(LENS.sum())]
    for other in sorted(others, key=lambda each: each.distance)[:2]:
        other.descend(2)
    search = search_from(min(search, *others, key=lambda each: each.distance).point)
    search.descend(3)
    search.prune(0.2 + 8 / len(field) + 8 / len(lab.specimens))
    return Match(lab, field, search.point, search.slopes)


def _whitening(*groups: np.ndarray) -> np.ndarray:
    """With few pictures, a covariance is little more than its diagonal."""
    centred = np.vstack([each - each.mean(axis=0) for each in groups])
    covariance = centred.T @ centred / len(centred)
    share = SHRINKAGE + min(len(covariance) / len(centred), 1) ** 2 / 4
    shrunk = (1 - share) * covariance + np.diag(share * covariance.diagonal() + MISFIT**2)
    return linalg.inv(linalg.cholesky(shrunk, lower=True))
