"""The lab is the user's own images, on which any fault of a camera can be simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from eyechart.core.pixels import grain_of
from eyechart.degrade.chains import Chain
from eyechart.field.faults import Units, random_points
from eyechart.field.specimen import Specimen, require_measurable

if TYPE_CHECKING:
    import pandas as pd

MOST_IMAGES = 240  # A lab has at most this many.
SURVEYED = 1500  # The number of pictures in a survey.


class Survey(NamedTuple):
    """Pictures of the lab with random faults. It serves for any field."""

    points: np.ndarray
    statistics: np.ndarray


@dataclass(frozen=True)
class Lab:
    specimens: Sequence[Specimen]  # Their order is random.
    rows: Sequence[int]  # The row of each in the manifest.
    units: Units

    @classmethod
    def of(cls, read: Callable[[int], np.ndarray], manifest: "pd.DataFrame", seed: int) -> "Lab":
        """Take a sample in which each source gives one image before any gives two."""
        sides = manifest[["height", "width"]].min(axis=1)
        require_measurable(sides.min(), manifest["path"][sides.idxmin()])
        shuffled = manifest.sample(frac=1, random_state=seed)
        rows = shuffled.groupby("source").cumcount().sort_values(kind="stable").index[:MOST_IMAGES].tolist()
        side = float(np.sqrt(manifest["height"] * manifest["width"]).median())
        return cls([Specimen.of(read(row)) for row in rows], rows, Units(side))

    @cached_property
    def clean(self) -> np.ndarray:
        return np.array([each.under({}) for each in self.specimens])

    @cached_property
    def grain(self) -> float:
        """The noise that a blur would take from the quieter images, as a coordinate."""
        return self.units.of_noise(
            float(np.quantile([grain_of(each.window) for each in self.specimens], 0.25))
        )

    def first(self, count: int) -> "Lab":
        return replace(self, specimens=self.specimens[:count])

    def at(self, point: np.ndarray) -> np.ndarray:
        return self.under(self.units.chain(point))

    def under(self, chain: Chain) -> np.ndarray:
        """Return the statistics (images, statistics) under a condition."""
        return np.array([each.under(chain) for each in self.specimens]) if chain else self.clean

    def survey(self, seed: int) -> Survey:
        points, count = random_points(SURVEYED, np.random.default_rng(seed)), len(self.specimens)
        chains = enumerate(map(self.units.chain, points))
        values = [self.specimens[index % count].under(chain, draw=2 + index) for index, chain in chains]
        return Survey(points, np.array(values))
