"""The ways to train one classifier on one feature."""

from collections.abc import Sequence
from dataclasses import dataclass

from eyechart.classify import is_quick
from eyechart.core.predictions import CLEAN
from eyechart.core.samples import MEASURES
from eyechart.settings.sections import Settings


@dataclass(frozen=True)
class Variant:
    """A classifier is plain, is adapted to degradation measures, or has a second copy for the blocks."""

    measures: Sequence[str] = ()
    binning: str = "width"
    bins: int = 1
    overlap: float = 0
    on_blocks: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "measures", tuple(self.measures))

    @property
    def name(self) -> str:
        if not self.measures:
            return "trained on blocks" if self.on_blocks else "plain"
        return f"{'+'.join(self.measures)} {self.binning} C={self.bins} d={self.overlap:g}"

    @property
    def columns(self) -> list[int]:
        return [MEASURES.index(name) for name in self.measures]


PLAIN = Variant()
# These adapt to several measures at once, for pictures in which several degradations meet.
JOINT = (Variant(MEASURES[:2], "count", 3, 0.5), Variant(MEASURES, "count", 2, 0.25))


@dataclass(frozen=True)
class Adaptable:
    """The measures that a classifier may adapt to in a mode, one at a time or also together."""

    measures: Sequence[str] = MEASURES
    joint: bool = True

    @classmethod
    def of(cls, mode: str, measure: str | None) -> "Adaptable":
        """Offer the mode's own measure if it has one, and else all the measures."""
        return cls([measure], False) if measure else cls(MEASURES, mode != CLEAN)


def variants_for(classifier: str, adaptable: Adaptable, settings: Settings) -> list[Variant]:
    """List what inner folds choose from. A slow classifier gets only the first candidate of each binning."""
    candidates, quick = settings.adaptive.candidates, is_quick(classifier)
    first = {each.binning: each for each in reversed(candidates)}
    tried = [each for each in candidates if quick or each is first[each.binning]]
    return [
        PLAIN,
        *([Variant(on_blocks=True)] if settings.tuning.train_on_blocks else []),
        *(Variant([measure], **each.model_dump()) for measure in adaptable.measures for each in tried),
        *(JOINT if tried and quick and adaptable.joint else ()),
    ]
