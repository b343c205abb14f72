"""What every trained classifier looks like from outside."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from eyechart.blocks import Fill, enlarged
from eyechart.degrade.framing import Frame
from eyechart.errors import InputError
from eyechart.images.depth import Window
from eyechart.parts.feed import Feed


@dataclass(frozen=True)
class Card:
    """What is known of a subject. It outlives the job that ran it."""

    name: str
    frame: Frame
    classes: Sequence[str] | None = None  # The order of its scores.
    device: str | None = None  # Unknown for a function.
    revision: str | None = None
    feed: Feed | None = None  # Of a network with a floating-point input, unless that is beyond doubt.

    def introduced(self, advice: Iterable[str]) -> dict[str, Any]:
        """What the summary says of the subject."""
        return {key: value for key, value in asdict(self).items() if key != "classes"} | {
            "advice": list(advice)
        }

    @classmethod
    def of_json(cls, content: dict[str, Any]) -> "Card":
        parts = {"frame": Frame(**content["frame"]), "feed": content["feed"] and Feed(**content["feed"])}
        fields: dict[str, Any] = content | parts
        return cls(**fields)


@dataclass(frozen=True)
class Subject:
    """`answer` takes RGB pictures (n, height, width, 3) and a feed. A `Recorder` takes what it returns."""

    card: Card
    answer: Callable[[np.ndarray, Any], Any]
    fill: Fill = enlarged  # How blocks are shown to it.
    window: Window | None = None  # The scale on which it reads deep images, if it has its own.

    def require_scale(self, window: Window | None) -> None:
        if self.window and window and self.window != window:
            raise InputError(
                f"{self.card.name} reads deep images on the scale {self.window}, and these would be read on "
                f"{window}; set `intensity: [{self.window.black}, {self.window.white}]` in the config"
            )

    def __call__(self, pictures: np.ndarray) -> Any:
        return self.answer(pictures, self.card.feed)
