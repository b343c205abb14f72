"""Every picture that a subject is shown, made from the images on demand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from eyechart.core.pixels import with_channels
from eyechart.core.predictions import CLEAN, RELATED
from eyechart.data.facts import Facts
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.modes import degradation_of
from eyechart.settings.sections import Settings


@dataclass(frozen=True)
class Pictures:
    read: Callable[[int], np.ndarray]  # An image, by its row in the manifest.
    frame: Frame
    settings: Settings
    facts: Facts
    fit: bool = False  # Whether a crop shrinks to fit the smallest image, as for pipelines that are fitted.

    def ladder(self, mode: str) -> Ladder:
        ladder = Ladder(degradation_of(mode, self.settings), self.frame)
        return ladder.fitted(self.facts.smallest_side) if self.fit else ladder

    def own_levels(self, mode: str) -> range:
        """A mode's levels, less the original where `clean` has the very same picture."""
        ladder = self.ladder(mode)
        shared = ladder.levels > 1 and ladder.frame == self.ladder(CLEAN).frame
        return range(1 + shared, 1 + ladder.levels)

    def of(self, row: int, levels: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        """One image at the given levels of each mode."""
        return self.of_image(self.read(row), levels)

    def of_image(self, image: np.ndarray, levels: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        if image.ndim == 2 and self.facts.colour:
            image = with_channels(image[None], colour=True)[0]
        return {
            mode: self.ladder(mode).pictures(image, self.settings.seed, each) for mode, each in levels.items()
        }

    def original(self, row: int) -> np.ndarray:
        """The clean picture of an image."""
        return self.of(row, {CLEAN: [1]})[CLEAN][0]


def with_relations(mode: str, settings: Settings) -> list[str]:
    """The label-free relations are made together with the clean pictures."""
    return [mode, RELATED] if mode == CLEAN and settings.relations else [mode]
