"""Find the built-in or custom degradation that a mode stands for in a run, with the run's levels."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from eyechart.backends.function import load_function
from eyechart.core.predictions import FIELD, RELATED
from eyechart.degrade import chains
from eyechart.degrade.imagenet_c import ALEXNET, SAVED_QUALITY, SEVERITIES
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.scene import Scene
from eyechart.degrade.steps.compression import through_jpeg
from eyechart.degrade.table import MIXTURE, Degradation, built_in_degradation
from eyechart.errors import InputError
from eyechart.settings.sections import OwnDegradation, Settings

MOST_LEVELS = 9


def degradation_of(mode: str, settings: Settings) -> Degradation:
    if mode == RELATED:
        return Degradation(
            lambda scene, name, level: RELATIONS[name](scene), settings.relations, "{}", (0, 0)
        )
    if mode in settings.conditions:
        chain = settings.conditions[mode]
        return Degradation(chains.condition, [chain], chains.describe(chain), (0, 0))
    if mode in settings.custom.degradations:
        custom = _custom(mode, settings.custom.degradations[mode])
        return custom._replace(strengths=settings.levels.get(mode, custom.strengths))
    if mode == FIELD:
        return MIXTURE
    degradation = built_in_degradation(mode, settings.frost)
    if mode in ALEXNET:
        degradation = degradation._replace(function=partial(_as_saved, degradation))
    if mode in settings.levels:
        return degradation._replace(strengths=_checked(mode, settings.levels[mode], degradation))
    return degradation


def built_in(mode: str, settings: Settings) -> bool:
    """Tell whether the run has this mode, and the user has not replaced it with a custom degradation."""
    return mode in settings.modes and mode not in settings.custom.degradations


def corruptions_of(settings: Settings) -> list[str]:
    """The run's modes that are ImageNet-C's, with all their severities."""
    modes = (mode for mode in ALEXNET if built_in(mode, settings))
    return [mode for mode in modes if degradation_of(mode, settings).levels > len(SEVERITIES)]


def _as_saved(degradation: Degradation, scene: Scene, severity: int, level: int) -> np.ndarray:
    return through_jpeg(degradation.function(scene, severity, level), SAVED_QUALITY)


def _checked(mode: str, strengths: Sequence[float], degradation: Degradation) -> Sequence[float]:
    """Check the user's strengths. A first one that does nothing is level 1, and is dropped."""
    neutral, most = degradation.span
    strengths = strengths[strengths[0] == neutral :]
    steps = np.diff([neutral, *strengths, most]) * math.copysign(1, most - neutral)
    fractional = degradation.whole and np.mod(strengths, 1).any()
    if not strengths or (steps[:-1] <= 0).any() or steps[-1] < 0 or fractional:
        raise InputError(
            f"levels.{mode}: expected {'whole ' * degradation.whole}numbers from mild to severe, like "
            f"{degradation.unit.format(degradation.strengths[0])!r}, and no further than {most:g}"
        )
    return list(map(int, strengths)) if degradation.whole else strengths


def _custom(mode: str, spec: OwnDegradation) -> Degradation:
    def function(scene: Scene, strength: float, level: int) -> np.ndarray:
        value = int(strength) if strength == int(strength) else strength
        picture = scene.picture
        result = np.asarray(load_function(spec.path)(picture, value, scene.random(level)))
        if result.shape != picture.shape or result.dtype != np.uint8:
            raise InputError(
                f"the degradation {mode} must return uint8 {picture.shape}, not {result.dtype} {result.shape}"
            )
        return result

    unit = "{:g} " + spec.unit.replace("{", "{{").replace("}", "}}") if spec.unit else "level {:g}"
    return Degradation(function, spec.levels or range(2, 1 + MOST_LEVELS), unit, (0, 0))
