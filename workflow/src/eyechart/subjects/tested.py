"""A subject of any kind, once it has made its predictions. This is what the analysis takes."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from eyechart.core.predictions import ByMode, ByTraining
from eyechart.subjects.card import Card


@dataclass(frozen=True)
class Tested:
    card: Card
    trainings: ByTraining  # The training that its card names, after any simpler ones.
    columns: Mapping[str, str] = field(default_factory=dict)  # What else names it in tables.
    # Given a mode and the classes that violate a relation, it yields votes on blocks that were not enlarged.
    true_scale: Callable[[str, Collection[str]], Iterable[np.ndarray]] | None = None
    # Given a chain and whether each image is asked about, it returns the labels under that chain.
    trials: Callable[[Mapping[str, float], np.ndarray], np.ndarray] | None = None

    @property
    def predictions(self) -> ByMode:
        return self.trainings[self.card.training]
