"""The search for the point at which some pictures have given mean statistics."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

import numpy as np
from scipy import optimize

from eyechart.field.faults import AXES, DIM, LENS, LOWEST, NOISE, raised
from eyechart.field.lab import Lab

STEP = 0.06  # Slopes are taken over this distance.
LEAST_SEEN = np.array(
    [0.2, 0.2, 0.2, -1, 0.12, 0.1]
)  # Milder faults change hardly a pixel, and have no slope.
# With coordinates raised to these powers, one kind of blur trades against another along a straight line.
ADDITIVE = np.array([3, 3, 3, 1, 2, 1])
CAUTIONS = (0.5, 3, 12)  # A step of 1 costs as much as a gap of this many standard deviations.
PROGRESS = 0.05  # A move must narrow the squared gap by this much.
SCANNED = (0.2, 0.3, 0.4, 0.55, 0.7, 0.9)


@dataclass
class Search:
    lab: Lab
    point: np.ndarray
    whitening: np.ndarray
    gap: np.ndarray  # What the mean statistics lack at the point.

    def __post_init__(self) -> None:
        self._means = self.lab.at(self.point).mean(axis=0)
        self._target = self._means + self.gap

    @property
    def distance(self) -> float:
        return float(np.linalg.norm(self.whitening @ self.gap))

    def descend(self, most_steps: int) -> None:
        """Take damped Gauss-Newton steps."""
        for _ in range(most_steps):
            if not any(map(self._move_if_nearer, self._steps())):
                return

    def with_one_blur(self, axis: int, light: float) -> "Search":
        """Start afresh with one kind of blur alone, at its best strength, and with the sensor's grain."""
        search, others = copy(self), np.where(LENS, 0, self.point)
        others[DIM], others[NOISE] = light, max(others[NOISE], self.lab.grain)
        for strength in SCANNED:
            least = -np.inf if strength == SCANNED[0] else 0
            search._move_if_nearer(others + strength * np.eye(len(AXES))[axis], least)
        return search

    def prune(self, tolerance: float) -> None:
        """Drop each fault without which the squared gap grows by less than the tolerance."""
        for axis in np.flatnonzero(self.point)[::-1]:
            self._move_if_nearer(np.where(np.arange(len(AXES)) == axis, 0, self.point), -tolerance)

    def _move_if_nearer(self, point: np.ndarray, least: float = PROGRESS) -> bool:
        means = self.lab.at(point).mean(axis=0)
        before, after = (
            np.square(self.whitening @ (self._target - each)).sum() for each in (self._means, means)
        )
        if nearer := bool(after < before - least):
            self.point, self._means, self.gap = point, means, self._target - means
        return nearer

    def _steps(self) -> Iterator[np.ndarray]:
        """Yield the point that the slopes lead to, and then more cautious ones."""
        self.slopes, probed = self._slopes()
        origin = raised(self.point, ADDITIVE)
        stretch = (raised(probed, ADDITIVE) - origin) / (probed - self.point)
        bounds = (LOWEST - origin) / stretch, (1 - origin) / stretch
        gap = np.pad(self.whitening @ self.gap, (0, len(AXES)))
        for caution in CAUTIONS:
            damped = np.vstack([self.whitening @ self.slopes, caution * np.eye(len(AXES))])
            step = optimize.lsq_linear(damped, gap, bounds, method="bvls").x
            yield raised(origin + stretch * step, 1 / ADDITIVE)

    def _slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the derivatives (statistics, axes), and the coordinate that each was taken towards."""
        probed = np.where(self.point + STEP > 1, self.point - STEP, np.maximum(self.point + STEP, LEAST_SEEN))
        steps = probed - self.point
        changes = [self.lab.at(self.point + step).mean(axis=0) - self._means for step in np.diag(steps)]
        return np.transpose(changes) / steps, probed
