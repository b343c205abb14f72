"""What every trained classifier looks like from outside."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from eyechart.core.blocks import Fill, enlarged
from eyechart.core.pixels import with_channels
from eyechart.errors import InputError
from eyechart.images.depth import Window
from eyechart.subjects.card import Card


def as_rgb(picture: np.ndarray) -> np.ndarray:
    return with_channels(picture[None], colour=True)[0]


@dataclass(frozen=True)
class Subject:
    """A trained classifier that is ready to be asked.

    `answer` takes a batch of what `prepare` makes, and a normalisation. A `Recorder` reads its output.
    """

    card: Card
    answer: Callable[[np.ndarray, Any], Any]
    fill: Fill = enlarged  # How blocks are shown to it.
    window: Window | None = None  # The scale on which it reads deep images, if it has its own.
    prepare: Callable[[np.ndarray], np.ndarray] = as_rgb

    def require_scale(self, window: Window | None) -> None:
        if self.window and window and self.window != window:
            raise InputError(
                f"{self.card.name} reads deep images on the scale {self.window}, and these would be read on "
                f"{window}; set `intensity: [{self.window.black}, {self.window.white}]` in the config"
            )

    def __call__(self, pictures: np.ndarray) -> Any:
        return self.answer(pictures, self.card.normalisation)
