"""A ladder holds the levels of one mode in one frame, as far as a data set's smallest image allows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from eyechart.degrade.framing import SMALLEST_PATCH, Frame
from eyechart.degrade.scene import Original, Scene
from eyechart.degrade.steps import SCALE, SHRINKS
from eyechart.degrade.table import Degradation
from eyechart.errors import InputError


@dataclass(frozen=True)
class Ladder:
    degradation: Degradation
    frame: Frame
    most_shrink: float = math.inf  # How far the smallest image can shrink and still fill a crop.

    @property
    def levels(self) -> int:
        return self.degradation.levels

    def pictures(
        self,
        image: np.ndarray | Original,
        seed: int = 0,
        levels: Iterable[int] | None = None,
        camera_order: bool = False,
        grain: float = 0,
    ) -> np.ndarray:
        """Frame and degrade an image at all or some levels, as uint8 (levels, height, width[, 3])."""
        scene = Scene(image, self.frame, seed, self.most_shrink, camera_order, grain)
        return np.stack([self.degradation.at(scene, level) for level in levels or range(1, self.levels + 1)])

    def fitted(self, smallest_side: int) -> "Ladder":
        """Fit a crop to the smallest image. The crop shrinks down to 64 px, and then shrinking is limited."""
        frame, degradation = self.frame, self.degradation
        if frame.framing != "crop":
            return self
        needed = min(SMALLEST_PATCH, max(frame.shape))
        if smallest_side < needed:
            raise InputError(
                f"the smallest image has a side of {smallest_side} px, but a crop needs {needed}; "
                "use --framing resize, or a smaller --size"
            )
        by_level = degradation.step == SCALE  # Its strengths are the factors themselves.
        factors = degradation.strengths if by_level else SHRINKS if degradation.shrinks else ()
        usable = [factor for factor in factors if int(smallest_side / factor) >= needed]
        most = max(usable, default=1)
        return Ladder(
            degradation._replace(strengths=usable) if by_level else degradation,
            replace(frame, shape=[min(side, int(smallest_side / most)) for side in frame.shape]),
            most if len(usable) < len(factors) else math.inf,
        )
