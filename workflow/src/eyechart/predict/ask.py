"""Putting a user's trained model through the degraded images and their blocks."""

from collections.abc import Callable, Sequence

import numpy as np

from eyechart.blocks import crop
from eyechart.degrade.framing import resize, with_channels
from eyechart.extract.samples import gather, read_shared
from eyechart.extract.shard import Describe
from eyechart.scores import ABSENT
from eyechart.store import PathLike


def as_describer(model: Callable[[np.ndarray], np.ndarray], shape: Sequence[int] | None) -> Describe:
    """The model as a feature of one value, its answer. With a `shape`, every view is brought to it."""

    def describe(images: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        views = [crop(images, box) for box in boxes]
        if shape:
            views = [np.stack([resize(image, shape) for image in view]) for view in views]
        answers = [model(with_channels(view, colour=True)) for view in views]
        return np.stack(answers, axis=1)[..., None].astype(np.int32)

    return describe


def gather_answers(shards: Sequence[PathLike], mode: str) -> np.ndarray:
    """The model's votes (images, levels, views)."""
    whole, blocks = gather([shards], f"{mode}/whole"), gather([shards], f"{mode}/blocks")
    votes = np.full((*whole.shape[:2], 1 + blocks.shape[2]), ABSENT, np.int32)
    votes[..., :1] = whole
    votes[:, read_shared(shards, f"{mode}/block_levels"), 1:] = blocks[..., 0]
    return votes
