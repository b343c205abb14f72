"""What the report says of a repaired network."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cost:
    """The size of a network's file, and the milliseconds that it takes for a picture on one thread."""

    bytes: int
    clean_ms: float
    degraded_ms: float


@dataclass(frozen=True)
class RepairDescription:
    fitted_on: int
    chosen_on: int
    processor_seconds: float
    layers: list[dict[str, str]]  # The name and the kind of each layer that was refitted.
    routes: list[dict[str, Any]]  # The rows of the table `repair_routes`.
    original: Cost
    repaired: Cost
