"""Classifying many files, a batch at a time on each core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from eyechart.data.listing import images_in
from eyechart.errors import all_at_once, collected

BATCH = 16
Rows = list[dict[str, Any]]


def in_batches(
    paths: Iterable[Path], read: Callable[[Path], np.ndarray], classify: Callable[[np.ndarray], Rows]
) -> Iterator[dict[str, Any]]:
    """Yield a row for each image, in order. After the last row, all bad files are listed in one error."""

    def work(batch: Sequence[Path]) -> tuple[Rows, list[str]]:
        pictures, rows, unread = [], [], list[str]()
        for path in batch:
            with collected(unread):
                pictures.append((str(path), read(path)))
        for _, same_shape in groupby(pictures, key=lambda each: each[1].shape):
            names, arrays = zip(*same_shape, strict=True)
            answers = classify(np.stack(arrays))
            rows += [{"path": name, **row} for name, row in zip(names, answers, strict=True)]
        return rows, unread

    with all_at_once() as faults, threadpool_limits(1):
        files = list(images_in(paths, faults))
        tasks = (delayed(work)(files[start : start + BATCH]) for start in range(0, len(files), BATCH))
        for rows, unread in Parallel(-1, backend="threading", return_as="generator")(tasks):
            faults += unread
            yield from rows
