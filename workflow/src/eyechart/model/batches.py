"""Classifying many files, a batch at a time on each core."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from PIL import Image
from threadpoolctl import threadpool_limits

from eyechart.core.cells import drawn_over
from eyechart.data.listing import images_in
from eyechart.errors import InputError, all_at_once, collected
from eyechart.io.store import atomic

BATCH = 16
ENDING = ".map.png"
Rows = list[dict[str, Any]]


class Framed(NamedTuple):
    picture: np.ndarray
    file_shape: Sequence[int]
    file: np.ndarray | None = None  # It is kept only if a map will be drawn over it.


def in_batches(
    paths: Iterable[Path],
    read: Callable[[Path, bool], Framed],
    classify: Callable[[Sequence[Framed]], Rows],
    maps: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield a row for each image, in order. After the last row, all bad files are listed in one error."""

    def work(batch: Sequence[tuple[Path, Path | None]]) -> tuple[Rows, list[str]]:
        items, rows, unread = [], [], list[str]()
        for path, target in batch:
            with collected(unread):
                items.append((path, target, read(path, bool(target))))
        for _, same_shape in groupby(items, key=lambda each: each[2].picture.shape):
            alike = list(same_shape)
            for (path, target, framed), row in zip(alike, classify([each[2] for each in alike]), strict=True):
                if target and framed.file is not None:
                    row["map"] = _saved(drawn_over(framed.file, row["map"]), target)
                rows.append({"path": str(path), **row})
        return rows, unread

    with all_at_once() as faults, threadpool_limits(1):
        files = [file for file in images_in(paths, faults) if not (maps and file.name.endswith(ENDING))]
        pairs = list(zip(files, _targets(files, maps) if maps else [None] * len(files), strict=True))
        size = 1 if maps else BATCH  # Whole files are then held, which may be large.
        tasks = (delayed(work)(pairs[start : start + size]) for start in range(0, len(pairs), size))
        for rows, unread in Parallel(-1, backend="threading", return_as="generator")(tasks):
            faults += unread
            yield from rows


def _targets(files: Sequence[Path], folder: Path) -> list[Path | None]:
    """The maps keep the folders that tell their images apart, and never replace one of them."""
    paths = [file.parent.resolve() / file.name for file in files]
    common = os.path.commonpath([path.parent for path in paths]) if paths else ""
    return [folder / f"{path.relative_to(common)}{ENDING}" for path in paths]


def _saved(picture: np.ndarray, target: Path) -> str:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic(target) as partial:
            Image.fromarray(picture).save(partial, "PNG", compress_level=1)
    except OSError as error:
        raise InputError(f"{target}: the map cannot be written ({error.strerror})") from error
    return str(target)
