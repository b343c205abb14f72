"""The levels of each mode, and how many of them a data set's smallest image can bear."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eyechart.errors import InputError

MODES = ("clean", "blur", "noise", "scale", "mixed")
LEVELS = 9
SMALLEST_PATCH = 64


class Strength(NamedTuple):
    """Sigmas in working pixels and in grey levels, and the factor to shrink by."""

    blur: float = 0
    noise: float = 0
    scale: float = 1

    @classmethod
    def at(cls, blur: int = 1, noise: int = 1, scale: int = 1) -> "Strength":
        """The strength of the given levels (Gadermayr and Uhl, section 3.1)."""
        return cls(0.5 * (blur - 1), 4 * (noise - 1), 2 ** (0.25 * (scale - 1)))


@dataclass(frozen=True)
class Ladder:
    mode: str
    framing: str
    shape: tuple[int, int]
    scale_levels: int = LEVELS  # How far the data set's smallest image can shrink and still fill a crop.

    @property
    def levels(self) -> int:
        return {"clean": 1, "scale": self.scale_levels}.get(self.mode, LEVELS)


def plan_ladder(mode: str, framing: str, shape: Sequence[int], smallest_side: int) -> Ladder:
    """Fit a mode to the data: a crop may shrink to 64 px, and past that the scale ladder is cut short."""
    height, width = shape
    if framing == "resize":
        return Ladder(mode, framing, (height, width))
    needed = min(SMALLEST_PATCH, max(shape))
    if smallest_side < needed:
        raise InputError(
            f"the smallest image has a side of {smallest_side} px, but a crop needs {needed}; "
            "use --framing resize, or a smaller --size"
        )
    sides = [int(smallest_side / Strength.at(scale=level).scale) for level in range(1, LEVELS + 1)]
    sides = [side for side in sides if side >= needed]
    room = sides[-1] if mode in ("scale", "mixed") else smallest_side
    return Ladder(mode, framing, (min(height, room), min(width, room)), len(sides))


def describe_level(mode: str, level: int) -> str:
    """A level in its own unit, such as "sigma 1.5 px"."""
    blur, noise, scale = Strength.at(level, level, level)
    words = {
        "blur": f"sigma {blur:g} px",
        "noise": f"sigma {noise:g} of 255",
        "scale": f"shrunk {scale:.2f}x",
        "mixed": f"each up to level {level}",
    }
    return "original" if level == 1 else words.get(mode, f"level {level}")
