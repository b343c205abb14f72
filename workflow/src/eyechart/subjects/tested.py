"""A subject of any kind, once it has made its predictions. This is what the analysis takes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from eyechart.core.predictions import ByMode, ByTraining, Ranking
from eyechart.degrade.chains import Mixture
from eyechart.subjects.card import Card


class Trials(Protocol):
    """Asks a subject about further pictures, and returns its ranking of each."""

    def under(self, mixture: Mixture, asked: np.ndarray) -> Ranking:
        """The run's images under a mixture of conditions. Those that are not `asked` get no answer."""

    def on(self, read: Callable[[int], np.ndarray], count: int) -> Ranking:
        """Other images, as they are."""


@dataclass(frozen=True)
class Tested:
    card: Card
    trainings: ByTraining  # The training that its card names, after any simpler ones.
    columns: Mapping[str, str] = field(default_factory=dict)  # What else names it in tables.
    # Given a mode and the classes that violate a relation, it yields votes on blocks that were not enlarged.
    true_scale: Callable[[str, Collection[str]], Iterable[np.ndarray]] | None = None
    trials: Trials | None = None

    @property
    def predictions(self) -> ByMode:
        return self.trainings[self.card.training]
