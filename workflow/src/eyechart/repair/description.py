"""What the report says of a repaired network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# A repair can be judged if it saw so many classes that they stand for the rest, or else nearly all of them.
MANY_CLASSES, MOST_CLASSES = 50, 0.95
LEAST_SOURCES = 3  # A class with fewer may be no more than the original's mistakes.


@dataclass(frozen=True)
class Cost:
    """The size of a network's file, and the milliseconds that it takes for a picture on one thread."""

    bytes: int
    clean_ms: float
    degraded_ms: float


@dataclass(frozen=True)
class Classes:
    """How many of the network's classes the repair's images show, going by the original's answers."""

    known: int
    shown: int
    are_enough: bool

    @classmethod
    def of(cls, sources: Sequence[int], known: int) -> "Classes":
        """`sources` counts those of each class that is there."""
        if len(sources) >= MANY_CLASSES:
            return cls(known, len(sources), True)
        shown = sum(count >= LEAST_SOURCES for count in sources)
        return cls(known, shown, shown >= MOST_CLASSES * known)


@dataclass(frozen=True)
class RepairDescription:
    fitted_on: int
    chosen_on: int
    is_aimed: bool  # Whether it was fitted for the user's conditions or field.
    classes: Classes
    processor_seconds: float
    layers: list[dict[str, str]]  # The name and the kind of each layer that was refitted.
    routes: list[dict[str, Any]]  # The rows of the table `repair_routes`.
    original: Cost
    repaired: Cost

    @property
    def treats_any(self) -> bool:
        return any(route["treatment"] != "original" for route in self.routes)
