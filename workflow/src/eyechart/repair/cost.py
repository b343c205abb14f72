"""What a repair costs in size and in time."""

import time
from pathlib import Path

import numpy as np

from eyechart.parts.feed import Feed
from eyechart.parts.network import Network, weight_files

ROUNDS = 3


def cost(path: str, feed: Feed, batches: dict[str, np.ndarray]) -> dict[str, float]:
    """Bytes, and for each kind of picture the milliseconds that one takes on one thread, at best."""
    network, found = Network(path), dict.fromkeys(batches, np.inf)
    for kind, pictures in [*batches.items()] * ROUNDS:
        start = time.thread_time()
        network(pictures, feed)
        found[kind] = min(found[kind], 1e3 * (time.thread_time() - start) / len(pictures))
    size = sum(file.stat().st_size for file in {Path(path), *weight_files(Path(path))})
    return {"bytes": size, **{f"{kind}_ms": round(milliseconds, 3) for kind, milliseconds in found.items()}}
