"""Every picture that a subject is shown is made here, from the images and on demand."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from eyechart.core.pixels import with_channels
from eyechart.core.predictions import CLEAN, RELATED
from eyechart.data.facts import Facts
from eyechart.degrade import chains
from eyechart.degrade.chains import Mixture
from eyechart.degrade.framing import Frame
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.scene import Original, Scene
from eyechart.degrade.table import MIXTURE
from eyechart.settings.sections import Settings

TRIAL = "a trial"  # No mode of the user's can have this name.


@dataclass(frozen=True)
class Pictures:
    read: Callable[[int], np.ndarray | Original]  # It reads the image in a row of the manifest.
    frame: Frame
    settings: Settings
    facts: Facts
    fit: bool = False  # Whether a crop shrinks to fit the smallest image, as for pipelines that are fitted.
    mixture: Mixture = ()  # What the field's mode does, or a trial.

    def ladder(self, mode: str) -> Ladder:
        degradation = MIXTURE if mode == TRIAL else degradation_of(mode, self.settings)
        if degradation is MIXTURE:
            degradation = degradation._replace(strengths=[self.mixture])
        elif degradation.function is chains.unseen:
            degradation = degradation._replace(function=partial(chains.unseen, parts=self.conditions))
        ladder = Ladder(degradation, self.frame)
        return ladder.fitted(self.facts.smallest_side) if self.fit else ladder

    @property
    def conditions(self) -> Mixture:
        """The user's conditions and the field's, as far as it has faults. Each counts as one."""
        named = [(chain, 1.0) for chain in self.settings.conditions.values()]
        return [*named, *((chain, share) for chain, share in self.mixture if chain)]

    def with_relations(self, mode: str) -> list[str]:
        """The label-free relations are made together with the clean pictures."""
        return [mode, RELATED] if mode == CLEAN and self.settings.relations else [mode]

    def own_levels(self, mode: str) -> range:
        """Return a mode's levels, without the original if `clean` has the very same picture."""
        ladder = self.ladder(mode)
        shared = ladder.levels > 1 and ladder.frame == self.ladder(CLEAN).frame
        return range(1 + shared, 1 + ladder.levels)

    def of(self, row: int, levels: Mapping[str, Sequence[int]]) -> dict[str, np.ndarray]:
        """Return the pictures of one image at the given levels of each mode."""
        return self.of_image(self.read(row), levels)

    def of_image(
        self, image: np.ndarray | Original, levels: Mapping[str, Sequence[int]]
    ) -> dict[str, np.ndarray]:
        image, seed = self._in_colour(image), self.settings.seed
        if len(levels) > 2 and self.frame.framing != "crop":  # The modes share the framing and the reduction.
            image = Scene(image, self.frame).original
        camera = self.settings.camera_order, self.facts.grain
        return {
            mode: self.ladder(mode).pictures(image, seed, chosen, *camera) for mode, chosen in levels.items()
        }

    def reduced(self, row: int) -> Original:
        """All that any mode needs of an image. It can stand in for the image, unless the frame is a crop."""
        return Scene(self._in_colour(self.read(row)), self.frame).original

    def file(self, row: int) -> np.ndarray:
        """Return an image as it was read, but in colour if any is."""
        return np.asarray(self._in_colour(self.read(row)))

    def _in_colour(self, image: np.ndarray | Original) -> np.ndarray | Original:
        if isinstance(image, np.ndarray) and self.facts.colour:
            return with_channels(image[None], colour=True)[0]
        return image

    def original(self, row: int) -> np.ndarray:
        """Return the clean picture of an image."""
        return self.of(row, {CLEAN: [1]})[CLEAN][0]
