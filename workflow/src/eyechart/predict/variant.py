"""The ways to train one classifier on one feature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from eyechart.extract.samples import MEASURES
from eyechart.predict.votes import PLAIN

ON_BLOCKS = "trained on blocks"
JOINT_BINS = 3


@dataclass(frozen=True)
class Variant:
    """Plain, adapted to some degradation measures, or with a second classifier trained on blocks."""

    measures: tuple[str, ...] = ()
    binning: str = "width"
    bins: int = 1
    overlap: float = 0
    on_blocks: bool = False

    @property
    def name(self) -> str:
        if not self.measures:
            return ON_BLOCKS if self.on_blocks else PLAIN
        return f"{'+'.join(self.measures)} {self.binning} C={self.bins} d={self.overlap:g}"

    @classmethod
    def named(cls, name: str) -> "Variant":
        if name in (PLAIN, ON_BLOCKS):
            return cls(on_blocks=name == ON_BLOCKS)
        measures, binning, bins, overlap = name.split()
        return cls(tuple(measures.split("+")), binning, int(bins[2:]), float(overlap[2:]))

    @property
    def from_papers(self) -> bool:
        return len(self.measures) <= 1 and self.binning == "width" and not self.on_blocks

    @property
    def columns(self) -> list[int]:
        return [MEASURES.index(name) for name in self.measures]


def measures_for(mode: str) -> Sequence[str]:
    """A mode's own measure, or all of them to choose from."""
    return [mode] if mode in MEASURES else MEASURES


def joint_variants(mode: str) -> list[Variant]:
    """Adaptation to several measures at once, for modes in which several degradations meet."""
    if mode == "clean" or mode in MEASURES:
        return []
    return [Variant(MEASURES[:2], "count", JOINT_BINS, 0.5), Variant(MEASURES, "count", 2, 0.25)]


def variants_for(
    mode: str, candidates: Sequence[Mapping[str, Any]], *, quick: bool, on_blocks: bool
) -> list[Variant]:
    """What inner folds choose from. A classifier that is slow to fit gets the first of each binning."""
    first = {setting["binning"]: setting for setting in reversed(candidates)}
    settings = [setting for setting in candidates if quick or setting is first[setting["binning"]]]
    adapted = [Variant((measure,), **setting) for measure in measures_for(mode) for setting in settings]
    joint = joint_variants(mode) if quick else []
    return [Variant(), *([Variant(on_blocks=True)] if on_blocks else []), *adapted, *joint]
