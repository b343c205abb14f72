"""How many routes a repair has, and how many pairs each is fitted on."""

import math
from typing import NamedTuple

import numpy as np

from eyechart.degrade.pictures import Pictures
from eyechart.degrade.table import COMBINED
from eyechart.repair.training_pairs import AIMED, MIXED, Kind

PIXELS = 112 * 224**2  # An expert is fitted on pairs of this many pixels.
LEAST_PAIRS, MOST_PAIRS = 64, 400
AIMED_ROUTES, MIXED_ROUTES = 12, 22
LEVELS_PER_EXPERT = 4
BORROWING_ROUTES = 14


class Layout(NamedTuple):
    """Like damage from combined faults makes a route with an expert of its own.

    Without conditions, each level of a pure mode is a route too, since deblurring must know its blur closely.
    With conditions, all other pictures make a few routes that may borrow a treatment.
    """

    is_aimed: bool
    pure: list[list[Kind]]  # The levels of the pure modes, in the groups that share an expert.
    pairs_each: int

    @classmethod
    def of(cls, pictures: Pictures) -> "Layout":
        modes = (mode for mode in pictures.settings.graded_modes if mode not in COMBINED)
        ladders = {mode: range(2, 1 + pictures.ladder(mode).levels) for mode in modes}
        pure = [
            [(mode, level) for level in part.tolist()]
            for mode, levels in ladders.items()
            for part in np.array_split(levels, math.ceil(len(levels) / LEVELS_PER_EXPERT))
        ]
        pairs = min(max(PIXELS // math.prod(pictures.frame.shape), LEAST_PAIRS), MOST_PAIRS)
        return cls(bool(pictures.conditions), pure, pairs)

    @property
    def pure_levels(self) -> list[Kind]:
        return [kind for group in self.pure for kind in group]

    @property
    def combined_routes(self) -> int:
        return AIMED_ROUTES if self.is_aimed else MIXED_ROUTES

    @property
    def experts(self) -> int:
        return self.combined_routes + (0 if self.is_aimed else len(self.pure))

    def combined(self, each: int) -> list[Kind]:
        """The kinds of pairs that give about `each` to a route of combined faults."""
        return [AIMED if self.is_aimed else MIXED] * (each * self.combined_routes)

    def others(self, each: int) -> list[Kind]:
        """The kinds of pairs that give `each` to a pure level, or about as many to a borrowing route."""
        if not self.is_aimed:
            return [kind for kind in self.pure_levels for _ in range(each)]
        half, levels = each * BORROWING_ROUTES // 2, self.pure_levels or [MIXED]
        return [MIXED] * half + [levels[index * len(levels) // half] for index in range(half)]
