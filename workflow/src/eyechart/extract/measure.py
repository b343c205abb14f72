"""The three degradation measures side by side."""

from collections.abc import Iterator

import numpy as np

from eyechart import measures
from eyechart.degrade.framing import with_channels
from eyechart.degrade.shards import read_mode, stored_modes
from eyechart.extract.samples import MEASURES
from eyechart.store import PathLike


def measure(images: np.ndarray) -> np.ndarray:
    """Grey or RGB images to float32 (images, 3), in the order of `MEASURES`."""
    grey = with_channels(images, colour=False)
    return np.column_stack([getattr(measures, name)(grey) for name in MEASURES]).astype(np.float32)


def measure_shard(path: PathLike) -> Iterator[tuple[str, np.ndarray]]:
    for mode in stored_modes(path):
        yield f"{mode}/whole", np.stack([measure(levels) for levels in read_mode(path, mode)])
