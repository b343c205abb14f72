"""What stands in front of the network: for each level a sharpener, and then a denoiser."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eyechart.repair.denoiser import PATCHES, STRIDE, Denoiser, denoised, fit_denoisers, patches
from eyechart.repair.graph_builder import GraphBuilder, Tensor, runner
from eyechart.repair.input_space import InputSpace
from eyechart.repair.sharpener import Sharpener, sharpened


class Filter(NamedTuple):
    sharpener: Sharpener
    denoiser: Denoiser


def fit_filters(space: InputSpace, degraded: np.ndarray, clean: np.ndarray, seed: int) -> list[Filter]:
    """Fit on pictures (levels, n, ...) and their clean twins (n, ...). The levels share denoiser weights."""
    sharpeners = [Sharpener.fit(space, pictures, clean) for pictures in degraded]
    builder = GraphBuilder()
    spectrum = space.spectrum(builder, "planes")
    run = _runner(builder, space, sharpened(builder, space, spectrum, *_chosen(builder, sharpeners, "index")))

    levels = np.arange(max(len(clean), len(degraded))) % len(degraded)
    count = max(min(PATCHES // len(levels), math.prod(space.size) // STRIDE), 1)
    inputs, targets = [], []
    for number, level in enumerate(levels.tolist()):
        row = number % len(clean)
        inputs.append(patches(run(degraded[level, row], level), count, number))
        targets.append(patches(space.planes(clean[row][None]), count, number))
    denoisers = fit_denoisers(np.concatenate(inputs), np.concatenate(targets), levels.repeat(count), seed)
    return list(map(Filter, sharpeners, denoisers))


def filtered(
    builder: GraphBuilder, space: InputSpace, spectrum: Tensor, filters: Sequence[Filter], index: Tensor
) -> Tensor:
    """Add the nodes that apply one of the filters, and return the picture as the network takes it."""
    sharpeners, denoisers = zip(*filters, strict=True)
    planes = sharpened(builder, space, spectrum, *_chosen(builder, sharpeners, index))
    return space.to_input(builder, denoised(builder, space, planes, _chosen(builder, denoisers, index)))


def filtered_batch(
    space: InputSpace, pictures: np.ndarray, filters: Sequence[Filter], indices: np.ndarray
) -> np.ndarray:
    builder = GraphBuilder()
    spectrum = space.spectrum(builder, "planes")
    run = _runner(builder, space, filtered(builder, space, spectrum, filters, "index"))
    return np.concatenate(list(map(run, pictures, indices)))


def _chosen(builder: GraphBuilder, records: Sequence[tuple[np.ndarray, ...]], index: Tensor) -> list[Tensor]:
    """Select the fields of the record at `index`. What several of them share is stored once."""
    fields = []
    for arrays in zip(*records, strict=True):
        distinct = {each.tobytes(): each for each in arrays}
        places = [list(distinct).index(each.tobytes()) for each in arrays]
        fields.append(builder("Gather", np.stack(list(distinct.values())), builder("Gather", places, index)))
    return fields


def _runner(builder: GraphBuilder, space: InputSpace, result: Tensor) -> Callable[..., np.ndarray]:
    example = {"planes": np.zeros(space.shape, np.float32), "index": np.array(0)}
    run = runner(builder.graph(list(example), [result]), example)
    return lambda picture, index: run({"planes": space.planes(picture[None]), "index": np.array(index)})[0]
