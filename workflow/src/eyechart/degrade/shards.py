"""Degraded images on disk: an archive per shard, with an array `row/mode` per image and mode."""

from collections.abc import Iterator, Sequence

import numpy as np

from eyechart.store import PathLike

# Stored and extracted like a mode whose levels are the label-free relations.
RELATED = "relations"


def read_mode(path: PathLike, mode: str) -> Iterator[np.ndarray]:
    """The levels of each image of a shard, in the manifest's order."""
    with np.load(path) as shard:
        yield from (shard[key] for key in shard.files if key.endswith(f"/{mode}"))


def read_rows(paths: Sequence[PathLike], mode: str, rows: Sequence[int]) -> Iterator[np.ndarray]:
    """The levels of the given images, which are rows of the manifest in rising order."""
    keys = [f"{row}/{mode}" for row in rows]
    for path in paths:
        with np.load(path) as shard:
            present = set(shard.files)
            yield from (shard[key] for key in keys if key in present)


def stored_modes(path: PathLike) -> list[str]:
    with np.load(path) as shard:
        return list(dict.fromkeys(key.partition("/")[2] for key in shard.files))


def shard_rows(images: int, shards: int, shard: int) -> range:
    return range(images * shard // shards, images * (shard + 1) // shards)
