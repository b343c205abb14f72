"""What a repair costs in size and in time."""

import time
from itertools import product
from pathlib import Path

import numpy as np

from eyechart.parts.feed import Feed
from eyechart.parts.network import Network, weight_files

ROUNDS = 5


def size_of(path: str) -> int:
    return sum(file.stat().st_size for file in {Path(path), *weight_files(Path(path))})


def costs(paths: dict[str, str], feed: Feed, batches: dict[str, np.ndarray]) -> dict[str, dict[str, float]]:
    """For each network its bytes, and the milliseconds that a picture of each batch takes on one thread.

    The networks take turns, as a machine's speed drifts, and the best round counts.
    """
    networks = {name: Network(path) for name, path in paths.items()}
    found: dict[str, dict[str, float]] = {name: {"bytes": size_of(path)} for name, path in paths.items()}
    for _, (kind, pictures), (name, network) in product(range(ROUNDS), batches.items(), networks.items()):
        start = time.thread_time()
        network(pictures, feed)
        milliseconds = round(1e3 * (time.thread_time() - start) / len(pictures), 3)
        found[name][f"{kind}_ms"] = min(milliseconds, found[name].get(f"{kind}_ms", np.inf))
    return found
