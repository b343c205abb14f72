"""The faults of a camera as a point, whose coordinates are 0 for none and 1 for the worst that is simulated.

The scales are finest near 0, so that a step along any of them is about as easy to see.
"""

from dataclasses import dataclass

import numpy as np

from eyechart.degrade.steps import light
from eyechart.degrade.steps.shot import DRAWS

AXES = ("blur", "defocus", "motion", "dim", "noise", "jpeg")
DIM, NOISE = AXES.index("dim"), AXES.index("noise")
LENS = np.arange(len(AXES)) < 3
POWERS = np.array([1.5, 1.5, 1.5, 1, 2, 1.5])  # A strength grows with this power of its coordinate.
LOWEST = np.array([0, 0, 0, -0.25, 0, 0])  # To be dim by less than nothing is glare.
MOST_NOISE = 45
PRESENT = np.array([0.35, 0.35, 0.3, 0.6, 0.7, 0.55])  # The share of random points that have each fault.


def random_points(count: int, rng: np.random.Generator) -> np.ndarray:
    points = rng.uniform(LOWEST, 1, (count, len(AXES))) * (rng.random((count, len(AXES))) < PRESENT)
    points[: count // 10] = 0  # An unchanged field is the commonest.
    return points


def raised(point: np.ndarray, powers: np.ndarray) -> np.ndarray:
    return np.sign(point) * np.abs(point) ** powers


@dataclass(frozen=True)
class Units:
    """The way from a point to the units of `conditions`."""

    side: float  # The typical side of the files, in pixels.

    @staticmethod
    def of_noise(sigma: float) -> float:
        return min(sigma / MOST_NOISE, 1) ** (1 / POWERS[NOISE])

    def chain(self, point: np.ndarray) -> dict[str, float]:
        """The condition that a point stands for, rounded as a user would write it."""
        worst = np.array([self.side / 32, self.side / 16, self.side / 7, 9, MOST_NOISE, 95])
        strengths = (worst * raised(point.clip(LOWEST, 1), POWERS)).round(2).tolist()
        steps = dict(zip(AXES, strengths, strict=True))
        steps |= {"glare": -steps["dim"], "jpeg": round(steps["jpeg"])}
        chain = {name: 100 - value if name == "jpeg" else value for name, value in steps.items() if value > 0}
        return {"noise": 0} | chain if chain else {}  # Noise that is not named would be the lab's own.


def with_shot_noise(chain: dict[str, float]) -> dict[str, float]:
    """Let `dark` take the place of `dim`, and of as much noise as it brings, if there is that much."""
    steps, stops = {name: value for name, value in chain.items() if name != "dim"}, chain.get("dim", 0)
    electrons = light.MID_GREY * light.FULL_WELL * 2.0**-stops
    brought = light.encoded(
        (electrons + np.sqrt(electrons + light.READ_NOISE**2) * DRAWS) / light.FULL_WELL
    ).std()
    if stops < 0.5 or chain["noise"] < 0.8 * brought:
        return chain
    return steps | {
        "dark": stops,
        "noise": round(max(chain["noise"] ** 2 - float(brought) ** 2, 0) ** 0.5, 2),
    }
