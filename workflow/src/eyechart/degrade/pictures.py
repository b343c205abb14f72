"""Every picture that a subject is shown is made here, from the images and on demand."""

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
    read: Callable[[int], np.ndarray]  # It reads the image in a row of the manifest.
    frame: Frame
    settings: Settings
    facts: Facts
    fit: bool = False  # Whether a crop shrinks to fit the smallest image, as for pipelines that are fitted.

    def ladder(self, mode: str) -> Ladder:
        ladder = Ladder(degradation_of(mode, self.settings), self.frame)
        return ladder.fitted(self.facts.smallest_side) if self.fit else ladder

    def own_levels(self, mode: str) -> range:
        """Return a mode's levels, without the original if `clean` has the very same picture."""
        ladder = self.ladder(mode)
        shared = ladder.levels > 1 and ladder.frame == self.ladder(CLEAN).frame
        return range(1 + shared, 1 + ladder.levels)

    def of(self, row: int, levels: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        """Return the pictures of one image at the given levels of each mode."""
        return self.of_image(self.read(row), levels)

    def of_image(self, image: np.ndarray, levels: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        if image.ndim == 2 and self.facts.colour:
            image = with_channels(image[None], colour=True)[0]
        seed = self.settings.seed
        return {mode: self.ladder(mode).pictures(image, seed, chosen) for mode, chosen in levels.items()}

    def original(self, row: int) -> np.ndarray:
        """The clean picture of an image."""
        return self.of(row, {CLEAN: [1]})[CLEAN][0]


def with_relations(mode: str, settings: Settings) -> list[str]:
    """The label-free relations are made together with the clean pictures."""
    return [mode, RELATED] if mode == CLEAN and settings.relations else [mode]
