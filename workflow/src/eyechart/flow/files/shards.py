"""Degraded pictures on disk: an archive per mode and shard, with an array `pictures/MODE/ROW` for each image.

Level 1 is kept under `clean` alone, so `levels/MODE` says which levels the arrays hold.
"""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise

import imagecodecs
import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.io.store import PathLike, write_arrays


def write_shard(
    path: PathLike, levels: Mapping[str, range], images: Iterable[tuple[int, Mapping[str, np.ndarray]]]
) -> None:
    """`images` yields the row of each image, with its pictures by mode."""
    header = [(f"levels/{mode}", np.array(numbers)) for mode, numbers in levels.items()]
    body = ((f"pictures/{mode}/{row}", _packed(arrays[mode])) for row, arrays in images for mode in arrays)
    write_arrays(path, chain(header, body))


def stored_levels(path: PathLike) -> dict[str, np.ndarray]:
    """Return the levels that a shard holds for each mode."""
    with np.load(path) as shard:
        return {key.removeprefix("levels/"): shard[key] for key in shard.files if key.startswith("levels/")}


def read_mode(path: PathLike, mode: str) -> Iterator[np.ndarray]:
    """Yield the levels of each image of a shard, in the manifest's order."""
    with np.load(path) as shard:
        yield from (_unpacked(shard[key]) for key in shard.files if key.startswith(f"pictures/{mode}/"))


def original_reader(paths: Sequence[PathLike]) -> Callable[[int], np.ndarray]:
    """Return a function that reads the clean picture of a row from the shards of `clean`."""
    shard_of = {key: shard for shard in map(np.load, paths) for key in shard.files}
    return lambda row: _unpacked(shard_of[key := f"pictures/{CLEAN}/{row}"][key])[0]


def _packed(pictures: np.ndarray) -> np.ndarray:
    """Pack pictures losslessly into about half the bytes.

    Each row is stored as its difference from the row above, and red and blue as their differences from green.
    """
    differences = pictures.copy()
    differences[:, 1:] -= pictures[:, :-1]
    for channel in _red_and_blue(differences):
        channel -= differences[..., 1]
    np.save(stream := io.BytesIO(), differences)
    return np.frombuffer(imagecodecs.zstd_encode(stream.getvalue(), level=1), np.uint8)


def _unpacked(packed: np.ndarray) -> np.ndarray:
    pictures = np.load(io.BytesIO(imagecodecs.zstd_decode(packed.tobytes())))
    for channel in _red_and_blue(pictures):
        channel += pictures[..., 1]
    for above, row in pairwise(pictures.swapaxes(0, 1)):  # This is several times quicker than cumsum.
        row += above
    return pictures


def _red_and_blue(pictures: np.ndarray) -> list[np.ndarray]:
    return [pictures[..., 0], pictures[..., 2]] if pictures.ndim == 4 else []
