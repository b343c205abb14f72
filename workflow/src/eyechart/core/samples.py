"""The features and degradation measures of a data set, at every level of a mode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

MEASURES = ("blur", "noise", "scale")


@dataclass(frozen=True)
class Samples:
    whole: np.ndarray  # (images, levels, d)
    blocks: np.ndarray  # (images, block levels, blocks, d)
    block_levels: np.ndarray  # Indices of the levels that have blocks.
    measures: np.ndarray  # (images, levels, 3)

    @classmethod
    def of_views(cls, views: np.ndarray, measures: np.ndarray | None = None) -> "Samples":
        """Samples at one level, from features (images, views, d) and measures (images, 3)."""
        measures = np.zeros((len(views), len(MEASURES)), np.float32) if measures is None else measures
        block_levels = np.arange(int(views.shape[1] > 1))
        return cls(views[:, None, 0], views[:, None, 1:], block_levels, measures[:, None])

    @property
    def views(self) -> tuple[int, int]:
        """The number of levels, and of views at each."""
        return self.whole.shape[1], 1 + self.blocks.shape[2]

    @property
    def places(self) -> tuple[np.ndarray, np.ndarray]:
        """The level and the view of each picture that an image has: the whole ones, and then the blocks."""
        levels, views = self.views
        cut, block = np.meshgrid(self.block_levels, np.arange(1, views), indexing="ij")
        return np.append(np.arange(levels), cut), np.append(np.zeros(levels, int), block)

    def pictures(self, images: np.ndarray) -> np.ndarray:
        """The features of all pictures of some images, as (images, places, d)."""
        blocks = self.blocks[images].reshape(len(images), -1, self.whole.shape[-1])
        return np.concatenate([self.whole[images], blocks], axis=1)

    def at_levels(self, levels: slice) -> "Samples":
        """Some of the levels, without blocks."""
        cut = {"whole": self.whole[:, levels], "measures": self.measures[:, levels]}
        return replace(self, **cut, blocks=self.blocks[:, :0, :0], block_levels=self.block_levels[:0])


# This gives the samples of a feature and a mode, with the blocks of the listed levels, or of all for None.
SampleSource = Callable[[str, str, Sequence[int] | None], Samples]


def pool(modes: Sequence[Samples]) -> Samples:
    """The levels of several modes, one after the other."""
    starts = np.cumsum([0] + [samples.whole.shape[1] for samples in modes])
    return Samples(
        np.concatenate([samples.whole for samples in modes], axis=1),
        np.concatenate([samples.blocks for samples in modes], axis=1),
        np.concatenate([samples.block_levels + start for samples, start in zip(modes, starts, strict=False)]),
        np.concatenate([samples.measures for samples in modes], axis=1),
    )
