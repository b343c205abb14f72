"""The degradations. A new one is a function and a line in `DEGRADATIONS`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from eyechart.core.predictions import CLEAN, RELATED
from eyechart.core.settings import Settings
from eyechart.degrade import basic
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.scene import Scene
from eyechart.errors import InputError
from eyechart.parts.function import load_function


class Degradation(NamedTuple):
    function: Callable[[Scene, Any, Generator], np.ndarray]  # From a scene and a strength to a uint8 picture.
    strengths: Sequence[Any]  # Of the levels from 2 on. Level 1 is the original.
    unit: str  # Puts a strength into words.
    measure: str | None = None  # The degradation measure that follows it, if one does.
    shrinks: bool = False  # Whether a crop then needs more of the image.

    @property
    def levels(self) -> int:
        return 1 + len(self.strengths)

    def describe(self, level: int) -> str:
        """A level in its own unit, such as "sigma 1.5 px"."""
        return "original" if level == 1 else self.unit.format(self.strengths[level - 2])


DEGRADATIONS = {
    CLEAN: Degradation(lambda scene, strength, rng: scene.picture, (), ""),
    "blur": Degradation(basic.blur, basic.BLURS[1:], "sigma {:g} px", "blur"),
    "noise": Degradation(basic.noise, basic.NOISES[1:], "sigma {:g} of 255", "noise"),
    "scale": Degradation(basic.scale, basic.SHRINKS[1:], "shrunk {:.2f}x", "scale", shrinks=True),
    "mixed": Degradation(basic.mixed, range(2, 10), "each up to level {}", shrinks=True),
}


def degradation_of(mode: str, settings: Settings) -> Degradation:
    """A built-in mode, one of the user's own, or the label-free relations."""
    if mode == RELATED:
        return Degradation(lambda scene, name, rng: RELATIONS[name](scene.picture), settings.relations, "{}")
    if mode in settings.custom.degradations:
        return _own(mode, settings.custom.degradations[mode])
    return DEGRADATIONS[mode]


def _own(mode: str, spec: str) -> Degradation:
    def function(scene: Scene, level: int, rng: Generator) -> np.ndarray:
        picture, result = scene.picture, np.asarray(load_function(spec)(scene.picture, level, rng))
        if result.shape != picture.shape or result.dtype != np.uint8:
            raise InputError(
                f"the degradation {mode} must return uint8 {picture.shape}, not {result.dtype} {result.shape}"
            )
        return result

    return Degradation(function, range(2, 10), "level {}")
