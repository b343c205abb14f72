"""The steps of a camera, in its order: lens, light, sensor and compression.

A new step is a function and a line in `STEPS`. That makes it a mode, a key of `conditions`, and a limit. The
function takes uint8 or float32 pixels, a strength and the `Shot`, and returns pixels of either type.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eyechart.degrade.steps import compression, lens, light, sensor
from eyechart.degrade.steps.shot import Shot

SCALE, NOISE = "scale", "noise"


class Step(NamedTuple):
    function: Callable[[np.ndarray, float, Shot], np.ndarray] | None  # Scale only chooses the pixels.
    strengths: Sequence[float]  # The strengths of its mode's levels from 2 on.
    words: str  # A format string that puts a strength into words.
    unit: str  # The unit of its strength in a condition.
    span: tuple[float, float]  # The strength that does nothing, and the most that a mode's level may have.
    measure: str | None = None  # The degradation measure that follows it best, if any does.
    reach: float = 0  # A step of the lens spreads light this many times as far as its strength.
    whole: bool = False  # Whether strengths are whole numbers.


# The ladders of these three are those of Gadermayr and Uhl (section 3.1), from level 1.
BLURS = tuple(0.5 * step for step in range(9))
NOISES = tuple(4 * step for step in range(9))
SHRINKS = tuple(2 ** (0.25 * step) for step in range(9))
STOPS = (0.5, 1, 2, 3, 4, 5, 6, 7)

STEPS = {
    SCALE: Step(None, SHRINKS[1:], "shrunk {:.2f}x", "times smaller", (1, 64), "scale"),
    "blur": Step(lens.blur, BLURS[1:], "sigma {:g} px", "px", (0, 100), "blur", reach=4),
    "defocus": Step(
        lens.defocus, (1, 1.5, 2, 3, 4, 5, 6, 8), "radius {:g} px", "px", (0, 50), "blur", reach=1
    ),
    "square": Step(
        lens.square, (2, 3, 4, 5, 7, 9, 11, 14), "width {:g} px", "px", (0, 100), "blur", reach=0.6
    ),
    "motion": Step(
        lens.motion, (2, 3, 5, 7, 9, 11, 15, 19), "smear {:g} px", "px", (0, 200), "blur", reach=0.5
    ),
    "cast": Step(light.cast, (10, 20, 35, 50, 70, 90, 120, 150), "{:g} mired", "mired", (0, 500)),
    "glare": Step(light.glare, (0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3), "{:g} stops over", "stops", (0, 16)),
    "dim": Step(light.dim, STOPS, "{:g} stops under", "stops", (0, 16)),
    "dark": Step(light.dark, STOPS, "{:g} stops under", "stops", (0, 16), "blur"),
    NOISE: Step(sensor.noise, NOISES[1:], "sigma {:g} of 255", "grey levels", (0, 255), "noise"),
    "jpeg": Step(
        compression.jpeg, (80, 60, 45, 30, 20, 15, 10, 5), "quality {:g}", "quality", (101, 1), whole=True
    ),
}


def in_words(step: str, strength: float) -> str:
    return worded(STEPS[step].words, strength)


def worded(pattern: str, strength: float) -> str:
    """Put a strength into a format string, and a single stop into the singular."""
    return (pattern.replace(" stops ", " stop ") if strength == 1 else pattern).format(strength)
