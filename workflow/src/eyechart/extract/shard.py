"""Describing every image of a shard. Memory follows the results, never the images."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from eyechart.blocks import Blocks, level_indices
from eyechart.degrade.shards import RELATED, read_mode, stored_modes
from eyechart.store import PathLike

# Takes images and boxes, and gives (images, boxes, d).
Describe = Callable[[np.ndarray, np.ndarray], np.ndarray]


def describe_shard(
    path: PathLike, describe: Describe, blocks: Blocks, block_levels: Sequence[int]
) -> Iterator[tuple[str, np.ndarray]]:
    """Per mode: `whole` (images, levels, d), `blocks` (images, block levels, blocks, d), `block_levels`."""
    for mode in stored_modes(path):
        wholes, parts = [], []
        for levels in read_mode(path, mode):
            chosen = np.zeros(len(levels), bool)
            chosen[level_indices(block_levels, len(levels))] = mode != RELATED
            whole, part = _describe_image(levels, chosen, describe, blocks.boxes(*levels.shape[1:3]))
            wholes.append(whole)
            parts.append(part)
        yield f"{mode}/whole", np.stack(wholes)
        yield f"{mode}/blocks", np.stack(parts)
        yield f"{mode}/block_levels", np.flatnonzero(chosen)


def _describe_image(
    levels: np.ndarray, chosen: np.ndarray, describe: Describe, boxes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    if not chosen.any():
        whole = describe(levels, boxes[:1])[:, 0]
        return whole, np.empty((0, len(boxes) - 1, whole.shape[-1]), whole.dtype)
    views = describe(levels[chosen], boxes)
    whole = np.empty((len(levels), views.shape[-1]), views.dtype)
    whole[chosen] = views[:, 0]
    if not chosen.all():
        whole[~chosen] = describe(levels[~chosen], boxes[:1])[:, 0]
    return whole, views[:, 1:]
