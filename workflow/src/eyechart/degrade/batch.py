"""Degrading files, one at a time."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from eyechart.degrade.framing import frame, with_channels
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.levels import degrade
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.shards import RELATED
from eyechart.images import load_pixels
from eyechart.parts.function import load_function


def degrade_files(
    paths: Mapping[int, str],
    ladders: Sequence[Ladder],
    *,
    relations: Sequence[str],
    custom: Mapping[str, str],
    colour: bool,
    white: int | None,
    seed: int,
) -> Iterator[tuple[str, np.ndarray]]:
    """The entries of a shard, for files by their row in the manifest."""
    functions = {mode: load_function(spec) for mode, spec in custom.items()}
    for row, path in paths.items():
        image = load_pixels(path, white)
        if ladders[0].framing == "resize":  # Once for all modes, as a large photo is slow to shrink.
            image = frame(image, "resize", ladders[0].shape)
        image = with_channels(image[None], colour)[0]
        for ladder in ladders:
            levels = degrade(image, ladder, seed, functions.get(ladder.mode))
            yield f"{row}/{ladder.mode}", levels
            if ladder.mode == "clean" and relations:
                yield f"{row}/{RELATED}", np.stack([RELATIONS[name](levels[0]) for name in relations])
