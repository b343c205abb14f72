"""The degradations. Each of a camera's steps is one, and any other is a function and a line here."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.degrade import chains
from eyechart.degrade.imagenet_c import ALEXNET, SEVERITIES
from eyechart.degrade.imagenet_c.photographs import frost_photographs
from eyechart.degrade.scene import Scene
from eyechart.degrade.steps import SCALE, STEPS, worded

CAMERA, UNSEEN = "camera", "unseen"
COMBINED = (CAMERA, "mixed", UNSEEN)  # These modes draw several steps at once.


class Degradation(NamedTuple):
    function: Callable[..., np.ndarray]  # It makes a uint8 picture from a scene, a strength and a level.
    strengths: Sequence[Any]  # The strengths of the levels from 2 on. Level 1 is the original.
    unit: str  # A format string that puts a strength into words.
    span: tuple[float, float]  # The strength that does nothing, and the most that a user may set.
    measure: str | None = None  # The degradation measure that follows it best, if any does.
    shrinks: bool = False  # Whether a crop then needs more of the image.
    whole: bool = False  # Whether strengths are whole numbers.
    step: str | None = None  # The camera's step, if it is a single one.

    @property
    def levels(self) -> int:
        return 1 + len(self.strengths)

    def at(self, scene: Scene, level: int) -> np.ndarray:
        return scene.picture if level == 1 else self.function(scene, self.strengths[level - 2], level)

    def describe(self, level: int) -> str:
        """Describe a level in its own unit, such as "sigma 1.5 px"."""
        return "original" if level == 1 else worded(self.unit, self.strengths[level - 2])


def built_in_degradation(mode: str, frost: str | Path | None) -> Degradation:
    """Look up a mode. `frost` is the folder of ImageNet-C's photographs, which are otherwise downloaded."""
    return _corruption(mode, frost) if mode in ALEXNET else DEGRADATIONS[mode]


def _of_step(name: str) -> Degradation:
    step, function = STEPS[name], partial(chains.single, name)
    return Degradation(
        function, step.strengths, step.words, step.span, step.measure, name == SCALE, step.whole, name
    )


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


MIXTURE = Degradation(chains.mixture, [()], "the field's faults", (0, 0))  # `Pictures` fills in its parts.
DEGRADATIONS = {
    CLEAN: Degradation(lambda scene, strength, level: scene.picture, (), "", (0, 0)),
    **{name: _of_step(name) for name in STEPS},
    "mixed": Degradation(chains.mixed, range(2, 10), "each up to level {}", (1, 9), shrinks=True, whole=True),
    CAMERA: Degradation(chains.camera, range(2, 10), "a mix up to level {}", (1, 9), whole=True),
    UNSEEN: Degradation(chains.unseen, (0.6, 0.85, 1.15, 1.5), "{:g} times as strong", (0, 4)),
    **{name: _corruption(name) for name in ALEXNET},
}
