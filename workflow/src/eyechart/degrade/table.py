"""The degradations. A new one is a function and a line in `DEGRADATIONS`."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.degrade import basic, camera
from eyechart.degrade.imagenet_c import ALEXNET, SEVERITIES
from eyechart.degrade.imagenet_c.photographs import frost_photographs
from eyechart.degrade.scene import Scene


class Degradation(NamedTuple):
    function: Callable[..., np.ndarray]  # It makes a uint8 picture from a scene, a strength and a level.
    strengths: Sequence[Any]  # The strengths of the levels from 2 on. Level 1 is the original.
    unit: str  # A format string that puts a strength into words.
    span: tuple[float, float]  # The strength that does nothing, and the most that a user may set.
    measure: str | None = None  # The degradation measure that follows it best, if any does.
    shrinks: bool = False  # Whether a crop then needs more of the image.
    whole: bool = False  # Whether strengths are whole numbers.

    @property
    def levels(self) -> int:
        return 1 + len(self.strengths)

    def at(self, scene: Scene, level: int) -> np.ndarray:
        return scene.picture if level == 1 else self.function(scene, self.strengths[level - 2], level)

    def describe(self, level: int) -> str:
        """Describe a level in its own unit, such as "sigma 1.5 px"."""
        return "original" if level == 1 else self.unit.format(self.strengths[level - 2])


def built_in_degradation(mode: str, frost: str | Path | None) -> Degradation:
    """Look up a mode. `frost` is the folder of ImageNet-C's photographs, which are otherwise downloaded."""
    return _corruption(mode, frost) if mode in ALEXNET else DEGRADATIONS[mode]


def _corruption(name: str, frost: str | Path | None = None) -> Degradation:
    def corrupt(scene: Scene, severity: int, level: int) -> np.ndarray:
        function, is_random = _load_corruption(name, frost)
        generators = [scene.random(level)] if is_random else []  # Seeding can cost more than corrupting.
        return function(scene.picture, int(severity), *generators)

    kind = name.rpartition("_")[2]
    measure = kind if kind in ("blur", "noise") else None
    return Degradation(corrupt, SEVERITIES, "severity {:g}", (0, 5), measure, whole=True)


@cache
def _load_corruption(name: str, frost: str | Path | None) -> tuple[Callable[..., np.ndarray], bool]:
    """Return the function of a corruption, and whether it takes a random generator."""
    from eyechart.degrade.imagenet_c import blur, digital, noise, weather  # These are slow to import.

    function = (vars(noise) | vars(blur) | vars(weather) | vars(digital))[name]
    if function is weather.frost:
        function = partial(function, photographs=frost_photographs(frost))
    return function, "rng" in signature(function).parameters


DEGRADATIONS = {
    CLEAN: Degradation(lambda scene, strength, level: scene.picture, (), "", (0, 0)),
    "blur": Degradation(basic.blur, basic.BLURS[1:], "sigma {:g} px", (0, 100), "blur"),
    "noise": Degradation(basic.noise, basic.NOISES[1:], "sigma {:g} of 255", (0, 255), "noise"),
    "scale": Degradation(basic.scale, basic.SHRINKS[1:], "shrunk {:.2f}x", (1, 64), "scale", shrinks=True),
    "mixed": Degradation(basic.mixed, range(2, 10), "each up to level {}", (1, 9), shrinks=True, whole=True),
    "motion": Degradation(camera.motion, (2, 3, 5, 7, 9, 11, 15, 19), "smear {:g} px", (0, 200), "blur"),
    "defocus": Degradation(camera.defocus, (1, 1.5, 2, 3, 4, 5, 6, 8), "radius {:g} px", (0, 50), "blur"),
    "jpeg": Degradation(camera.jpeg, (80, 60, 45, 30, 20, 15, 10, 5), "quality {}", (101, 1), whole=True),
    "dark": Degradation(camera.dark, (0.5, 1, 1.5, 2, 2.5, 3, 4, 5), "{:g} stops under", (0, 16), "blur"),
    "glare": Degradation(camera.glare, (0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3), "{:g} stops over", (0, 16)),
    "cast": Degradation(camera.cast, (10, 20, 35, 50, 70, 90, 120, 150), "{:g} mired", (0, 500)),
    **{name: _corruption(name) for name in ALEXNET},
}
