"""Making pictures while a subject works, and collecting them into batches."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

import numpy as np

BATCH, GPU_BATCH = 32, 256
BATCH_VALUES = 3 * 512**2  # A batch holds at most this many numbers for each picture of its usual size.
MOST_WAITING = 2**28  # Pictures of many sizes fill no batch, so no more bytes than these wait for one.
AHEAD = 2**26  # Pictures of about this many bytes are made before they are needed.

Place = tuple[str, int, int, int]  # A mode, and the image, level and view within its array.
Placed = tuple[Place, np.ndarray]


def made_ahead(
    make: Callable[..., list[Placed]],
    tasks: Sequence[Sequence[Any]],
    threads: int,
    advance: Callable[[], Any],
) -> Generator[Placed, None, None]:
    """Yield the pictures of each task in order, while other threads make those of the next ones."""
    pool = ThreadPoolExecutor(threads)
    upcoming, pending = iter(tasks), deque[Future[list[Placed]]]()
    ahead = threads  # The number of tasks that are made early. It follows the size of their pictures.
    try:
        for _ in tasks:
            pending.extend(
                pool.submit(make, *task) for task in islice(upcoming, max(1 + ahead - len(pending), 0))
            )
            pictures = pending.popleft().result()
            held = sum(each.nbytes for _, each in pictures)
            ahead = max(threads, min(AHEAD // held, 4 * GPU_BATCH // len(pictures)))
            yield from pictures
            advance()
    finally:
        pool.shutdown(cancel_futures=True)


def batches(pictures: Iterable[Placed], size: int) -> Iterator[tuple[Sequence[Place], np.ndarray]]:
    """Each batch has one mode, so that it is the same whichever other modes are asked."""
    waiting, held = defaultdict[Any, dict[Place, np.ndarray]](dict), 0
    for place, picture in pictures:
        queue, held = waiting[key := (place[0], picture.shape)], held + picture.nbytes
        queue[place] = picture
        is_full = len(queue) == size or len(queue) * picture.size >= size * BATCH_VALUES
        if is_full or held > MOST_WAITING:
            places, batch = _stacked(waiting.pop(key if is_full else next(iter(waiting))))
            held -= batch.nbytes
            yield places, batch
    yield from map(_stacked, waiting.values())


def _stacked(queue: dict[Place, np.ndarray]) -> tuple[Sequence[Place], np.ndarray]:
    return list(queue), np.stack(list(queue.values()))
