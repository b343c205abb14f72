"""Reading extracted shards back as arrays over the whole data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eyechart.blocks import level_indices
from eyechart.store import PathLike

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
        return cls(
            views[:, None, 0], views[:, None, 1:], np.arange(int(views.shape[1] > 1)), measures[:, None]
        )

    @property
    def views(self) -> tuple[int, int]:
        """The number of levels, and of views at each."""
        return self.whole.shape[1], 1 + self.blocks.shape[2]

    def at_levels(self, levels: slice) -> "Samples":
        """Some of the levels, without blocks."""
        cut = {"whole": self.whole[:, levels], "measures": self.measures[:, levels]}
        return replace(self, **cut, blocks=self.blocks[:, :0, :0], block_levels=self.block_levels[:0])


@dataclass(frozen=True)
class Shards:
    """The files of a feature: those of each of its parts, then those of the measures, shard by shard."""

    features: Sequence[PathLike]
    measures: Sequence[PathLike]

    def load(self, mode: str, block_levels: Sequence[int] | None = None) -> Samples:
        """A mode's samples, with the blocks of all the levels that have them, or of `block_levels` only."""
        parts = by_part(self.features, len(self.measures))
        whole = gather(parts, f"{mode}/whole")
        stored = read_shared(parts[0], f"{mode}/block_levels")
        kept = np.ones(len(stored), bool)
        if block_levels is not None:
            kept = np.isin(stored, level_indices(block_levels, whole.shape[1]))
        blocks = np.empty((len(whole), 0, 0, whole.shape[-1]), whole.dtype)
        if kept.any():
            blocks = gather(parts, f"{mode}/blocks", kept)
        return Samples(whole, blocks, stored[kept], gather([self.measures], f"{mode}/whole"))


def by_part(files: Sequence[PathLike], shards: int) -> list[Sequence[PathLike]]:
    return [files[start : start + shards] for start in range(0, len(files), shards)]


def read_shared(paths: Sequence[PathLike], key: str) -> np.ndarray:
    """An array that all shards share."""
    with np.load(paths[-1]) as shard:
        return shard[key]


def gather(
    parts: Sequence[Sequence[PathLike]], key: str, levels: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """Stack the shards along the first axis, and the parts along the last."""
    pieces = []
    for paths in zip(*parts, strict=True):
        arrays = []
        for path in paths:
            with np.load(path) as shard:
                arrays.append(shard[key][:, levels])
        pieces.append(np.concatenate(arrays, axis=-1))
    stacked = np.empty((sum(map(len, pieces)), *pieces[0].shape[1:]), pieces[0].dtype)
    end = len(stacked)
    while pieces:  # Each piece is freed once it is copied, so the array is never held twice.
        piece = pieces.pop()
        stacked[end - len(piece) : end] = piece
        end -= len(piece)
    return stacked


def pool(modes: Sequence[Samples]) -> Samples:
    """The levels of several modes, one after the other."""
    starts = np.cumsum([0] + [samples.whole.shape[1] for samples in modes])
    return Samples(
        np.concatenate([samples.whole for samples in modes], axis=1),
        np.concatenate([samples.blocks for samples in modes], axis=1),
        np.concatenate([samples.block_levels + start for samples, start in zip(modes, starts, strict=False)]),
        np.concatenate([samples.measures for samples in modes], axis=1),
    )
