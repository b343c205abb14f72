"""What is known of a subject of any kind. Its card outlives the job that ran it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from eyechart.backends.normalisation import Normalisation
from eyechart.core.predictions import ALL_LEVELS, AS_GIVEN
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures

RECOMMENDED = "recommended"  # Tables give this name to the pipeline that a run ships.
SHIPPED = "model.eyechart"  # Sentences call it by its file.
SubjectKind = Literal["network", "hub", "function", "module", "saved", "pipeline"]


@dataclass(frozen=True)
class Card:
    name: str
    kind: SubjectKind
    frame: Frame
    classes: Sequence[str] | None = None  # The order of its scores.
    device: str | None = None  # A function does not say where it runs.
    providers: Sequence[str] = ()  # The execution providers of onnxruntime, in the order of their use.
    revision: str | None = None
    normalisation: Normalisation | None = None  # How a network's input is scaled, if that might be wrong.
    baseline: bool = False
    reported: bool = True  # Whether the report is about it. Pipelines beside a trained model are not.
    advice: Sequence[str] = ()  # Signs that its input is not prepared as it was in training.
    remedy: str | None = None  # The one of these that says how it would score far better.

    @property
    def is_pipeline(self) -> bool:
        return self.kind == "pipeline"

    @property
    def is_repairable(self) -> bool:
        return self.kind in ("network", "hub")

    @property
    def title(self) -> str:
        return SHIPPED if self.name == RECOMMENDED else self.name

    @property
    def training(self) -> str:
        """How it is trained when it is used."""
        return ALL_LEVELS if self.is_pipeline else AS_GIVEN


def pictures_of(cards: Iterable[Card], pictures: Pictures) -> dict[str, Pictures]:
    """The pictures that each reported subject is shown, by its name."""
    reported = [card for card in cards if card.reported]
    return {card.name: replace(pictures, frame=card.frame, fit=card.is_pipeline) for card in reported}
