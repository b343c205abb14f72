"""Features and measures are stored as PART/MODE/SHARD.npz, and read back over the whole data set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from eyechart.core.blocks import Blocks, block_indices
from eyechart.core.predictions import CLEAN, RELATED
from eyechart.core.samples import Samples
from eyechart.features.series import Describe, describe_series
from eyechart.flow.files.shards import read_mode, stored_levels
from eyechart.io.store import PathLike

Files = dict[str, list[Path]]  # The shards of one feature, by mode.


def described(
    shard: PathLike, describe: Describe, blocks: Blocks, block_levels: Sequence[int]
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the arrays that a feature's file holds for each mode of a shard of pictures."""
    for mode, levels in stored_levels(shard).items():
        with_blocks = block_indices(mode, block_levels, levels[-1])
        has_blocks = np.isin(levels - 1, with_blocks)
        whole, parts = describe_series(read_mode(shard, mode), describe, blocks, has_blocks)
        arrays = {"levels": levels, "block_levels": with_blocks, "whole": whole, "blocks": parts}
        yield from ((f"{mode}/{name}", array) for name, array in arrays.items())


def layout_views(paths: Sequence[PathLike], shards: int) -> np.ndarray:
    """Read the features (images, views, d) for Study 2 from the shards of each part of a feature."""
    files_by_part = np.reshape(list(map(str, paths)), (-1, shards))
    parts = [np.concatenate([np.load(file)["views"] for file in files]) for files in files_by_part]
    return np.concatenate(parts, axis=-1)


class FeatureStore:
    """This `SampleSource` puts level 1, which is stored only once, in front of every mode."""

    def __init__(self, features: Sequence[PathLike], measures: Sequence[PathLike]):
        self._features, (self._measures,) = _by_part(features), _by_part(measures).values()

    def __call__(self, feature: str, mode: str, block_levels: Sequence[int] | None = None) -> Samples:
        parts = [self._features[part] for part in feature.split("+")]
        whole, stored = _gather(parts, mode, "whole"), _read(parts[0], 0, mode, "block_levels")
        kept = np.ones(len(stored), bool)
        if block_levels is not None:
            kept = np.isin(stored, block_indices(mode, block_levels, whole.shape[1]))
        blocks = np.empty((len(whole), 0, 0, whole.shape[-1]), whole.dtype)
        if kept.any():
            blocks = _gather(parts, mode, "blocks", kept, has_original=stored[0] == 0)
        return Samples(whole, blocks, stored[kept], self.measures(mode))

    def measures(self, mode: str) -> np.ndarray:
        return _gather([self._measures], mode, "whole")


def _by_part(paths: Sequence[PathLike]) -> dict[str, Files]:
    parts: dict[str, Files] = defaultdict(lambda: defaultdict(list))
    for path in map(Path, paths):
        parts[path.parts[-3]][path.parts[-2]].append(path)
    return parts


def _read(files: Files, shard: int, mode: str, key: str) -> np.ndarray:
    with np.load(files[CLEAN if mode == RELATED else mode][shard]) as arrays:
        return arrays[f"{mode}/{key}"]


def _gather(
    parts: Sequence[Files],
    mode: str,
    key: str,
    kept: np.ndarray | slice = slice(None),
    has_original: bool = True,
) -> np.ndarray:
    """Stack the shards along the first axis, the levels along the second, and the parts along the last."""
    modes = [CLEAN, mode] if has_original and _read(parts[0], 0, mode, "levels")[0] > 1 else [mode]
    pieces = []
    for shard in range(len(parts[0][CLEAN])):
        arrays = [np.hstack([_read(files, shard, each, key) for each in modes])[:, kept] for files in parts]
        pieces.append(np.concatenate(arrays, axis=-1))
    stacked = np.empty((sum(map(len, pieces)), *pieces[0].shape[1:]), pieces[0].dtype)
    end = len(stacked)
    while pieces:  # Each piece is freed once it is copied, so the array is never held twice.
        piece = pieces.pop()
        stacked[end - len(piece) : end] = piece
        end -= len(piece)
    return stacked
