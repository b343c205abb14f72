"""The degradation that a mode stands for in a run: built in or the user's own, at their levels."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from eyechart.backends.function import load_function
from eyechart.core.predictions import RELATED
from eyechart.degrade.camera import through_jpeg
from eyechart.degrade.imagenet_c import ALEXNET, SAVED_QUALITY, SEVERITIES
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.scene import Scene
from eyechart.degrade.table import DEGRADATIONS, Degradation, corruption
from eyechart.errors import InputError
from eyechart.settings.sections import OwnDegradation, Settings

MOST_LEVELS = 9


def degradation_of(mode: str, settings: Settings) -> Degradation:
    if mode == RELATED:
        return Degradation(
            lambda scene, name, rng: RELATIONS[name](scene.picture), settings.relations, "{}", (0, 0)
        )
    if mode in settings.custom.degradations:
        own = _own(mode, settings.custom.degradations[mode])
        return own._replace(strengths=settings.levels.get(mode, own.strengths))
    found = DEGRADATIONS[mode]
    if mode in ALEXNET:
        found = found._replace(function=partial(_as_saved, corruption(mode, settings.frost)))
    return (
        found._replace(strengths=_checked(mode, settings.levels[mode], found))
        if mode in settings.levels
        else found
    )


def built_in(mode: str, settings: Settings) -> bool:
    """Whether the run has that mode, and not a degradation of the user's under its name."""
    return mode in settings.modes and mode not in settings.custom.degradations


def corruptions_of(settings: Settings) -> list[str]:
    """The run's modes that are ImageNet-C's, with all their severities."""
    return [
        mode
        for mode in ALEXNET
        if built_in(mode, settings) and degradation_of(mode, settings).levels > len(SEVERITIES)
    ]


def _as_saved(degradation: Degradation, *arguments: Any) -> np.ndarray:
    return through_jpeg(degradation.function(*arguments), SAVED_QUALITY)


def _checked(mode: str, strengths: Sequence[float], degradation: Degradation) -> Sequence[float]:
    """A first value that does nothing is level 1."""
    neutral, most = degradation.span
    strengths = strengths[strengths[0] == neutral :]
    steps = np.diff([neutral, *strengths, most]) * math.copysign(1, most - neutral)
    if (
        not strengths
        or (steps[:-1] <= 0).any()
        or steps[-1] < 0
        or (degradation.whole and np.mod(strengths, 1).any())
    ):
        raise InputError(
            f"levels.{mode}: expected {'whole ' * degradation.whole}numbers from mild to severe, like "
            f"{degradation.unit.format(degradation.strengths[0])!r}, and no further than {most:g}"
        )
    return list(map(int, strengths)) if degradation.whole else strengths


def _own(mode: str, given: OwnDegradation) -> Degradation:
    def function(scene: Scene, strength: float, rng: Generator) -> np.ndarray:
        value = int(strength) if strength == int(strength) else strength
        picture, result = scene.picture, np.asarray(load_function(given.path)(scene.picture, value, rng))
        if result.shape != picture.shape or result.dtype != np.uint8:
            raise InputError(
                f"the degradation {mode} must return uint8 {picture.shape}, not {result.dtype} {result.shape}"
            )
        return result

    unit = "{:g} " + given.unit.replace("{", "{{").replace("}", "}}") if given.unit else "level {:g}"
    return Degradation(function, given.levels or range(2, 1 + MOST_LEVELS), unit, (0, 0))
