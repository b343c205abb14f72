"""What a repair costs in size and in time."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from eyechart.backends.network import Network, weight_files
from eyechart.backends.normalisation import Normalisation
from eyechart.repair.description import Cost

ROUNDS = 5


def size_of(path: str) -> int:
    return sum(file.stat().st_size for file in {Path(path), *weight_files(Path(path))})


def costs(
    paths: Sequence[str], normalisation: Normalisation, clean: np.ndarray, degraded: np.ndarray
) -> list[Cost]:
    """The networks take turns on both batches, as a machine's speed drifts, and the best round counts."""
    networks, batches = list(map(Network, paths)), (clean, degraded)
    times = np.empty((ROUNDS, len(batches), len(networks)))
    for turn, batch, network in np.ndindex(times.shape):
        start = time.thread_time()
        networks[network](batches[batch], normalisation)
        times[turn, batch, network] = 1e3 * (time.thread_time() - start) / len(batches[batch])
    fastest = times.min(axis=0).T.round(3).tolist()
    return [Cost(size_of(path), *milliseconds) for path, milliseconds in zip(paths, fastest, strict=True)]
