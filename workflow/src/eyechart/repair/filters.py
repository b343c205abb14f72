"""What stands in front of the network: for each level a sharpener, and then a denoiser."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eyechart.repair.canvas import Canvas
from eyechart.repair.denoiser import PATCHES, STRIDE, Denoiser, denoised, fit_denoisers, patches
from eyechart.repair.sharpener import Sharpener, sharpened
from eyechart.repair.sketch import Sketch, Tensor, runner


class Filter(NamedTuple):
    sharpener: Sharpener
    denoiser: Denoiser


def fit_filters(canvas: Canvas, degraded: np.ndarray, clean: np.ndarray, seed: int) -> list[Filter]:
    """For pictures (levels, n, ...) and their twins (n, ...). The levels share their denoiser's weights."""
    sharpeners = [Sharpener.fit(canvas, pictures, clean) for pictures in degraded]
    sketch = Sketch()
    result = sharpened(
        sketch, canvas, canvas.spectrum(sketch, "planes"), *_chosen(sketch, sharpeners, "index")
    )
    run = _runner(sketch, canvas, result)

    levels = np.arange(max(len(clean), len(degraded))) % len(degraded)
    count, given, wanted = max(min(PATCHES // len(levels), math.prod(canvas.size) // STRIDE), 1), [], []
    for number, level in enumerate(levels.tolist()):
        row = number % len(clean)
        given.append(patches(run(degraded[level, row], level), count, number))
        wanted.append(patches(canvas.planes(clean[row][None]), count, number))
    denoisers = fit_denoisers(np.concatenate(given), np.concatenate(wanted), levels.repeat(count), seed)
    return list(map(Filter, sharpeners, denoisers))


def filtered(
    sketch: Sketch, canvas: Canvas, spectrum: Tensor, filters: Sequence[Filter], index: Tensor
) -> Tensor:
    """The picture after one of the filters, as the network takes it."""
    sharpeners, denoisers = zip(*filters, strict=True)
    planes = sharpened(sketch, canvas, spectrum, *_chosen(sketch, sharpeners, index))
    return canvas.to_input(sketch, denoised(sketch, canvas, planes, _chosen(sketch, denoisers, index)))


def filtered_batch(
    canvas: Canvas, pictures: np.ndarray, filters: Sequence[Filter], indices: np.ndarray
) -> np.ndarray:
    sketch = Sketch()
    run = _runner(
        sketch, canvas, filtered(sketch, canvas, canvas.spectrum(sketch, "planes"), filters, "index")
    )
    return np.concatenate(list(map(run, pictures, indices)))


def _chosen(sketch: Sketch, records: Sequence[tuple[np.ndarray, ...]], index: Tensor) -> list[Tensor]:
    """The fields of one of the records. What several of them share is stored once."""
    fields = []
    for arrays in zip(*records, strict=True):
        distinct = {each.tobytes(): each for each in arrays}
        places = [list(distinct).index(each.tobytes()) for each in arrays]
        fields.append(sketch("Gather", np.stack(list(distinct.values())), sketch("Gather", places, index)))
    return fields


def _runner(sketch: Sketch, canvas: Canvas, result: Tensor) -> Callable[[np.ndarray, int], np.ndarray]:
    example = {"planes": np.zeros(canvas.shape, np.float32), "index": np.array(0)}
    run = runner(sketch.graph(list(example), [result]), example)
    return lambda picture, index: run({"planes": canvas.planes(picture[None]), "index": np.array(index)})[0]
