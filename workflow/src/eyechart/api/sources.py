"""The kinds of data that `eyechart.test` takes, besides a folder or a sheet."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eyechart.api.datasets import ORIGIN, Items
from eyechart.api.tensors import Form
from eyechart.data.arrays import Arrays, labelled
from eyechart.data.entries import Listing
from eyechart.errors import InputError
from eyechart.subjects.transform import Transform


class Source(NamedTuple):
    listing: Listing | None  # There is none for a folder or a sheet, which the set-up lists.
    read: Callable[[str], np.ndarray] | None = None  # There is none for files.
    transform: Transform | None = None


class Mapped(Sequence[Any]):
    """A function of each item, which is computed when it is asked for."""

    def __init__(self, function: Callable[[Any], Any], items: Any):
        self._function, self._items = function, items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._function(self._items[index])


def source_of(data: Any, function: Callable[[Any], Any] | None, scratch: Path) -> Source:
    """`function` is the user's transform. It gets PIL images, or whatever a dataset yields."""
    if function is not None and not callable(function):
        raise InputError(f"eyechart.test: the transform must be callable, not {type(function).__name__}")
    transform = Transform(function) if function is not None else None
    if isinstance(data, str | os.PathLike):
        return Source(None, None, transform)
    if not (isinstance(data, tuple) and len(data) == 2):
        if (not hasattr(data, "__iter__") and not hasattr(data, "__getitem__")) or isinstance(
            data, np.ndarray | tuple
        ):
            raise InputError(
                "eyechart.test: the data must be a folder, a CSV sheet, a dataset, or the pair (images, "
                "labels)"
            )
        return _of_dataset(Items.of(data, scratch), function)
    images, labels = data
    first: Any = next(iter(images), None)
    if isinstance(first, str | os.PathLike):
        return Source(labelled([str(Path(path).absolute()) for path in images], labels), None, transform)
    if hasattr(first, "detach") and np.shape(first)[0] in (1, 3):
        return _of_images(images, labels, (), function)
    arrays = Arrays(images, labels)
    return Source(arrays.listing(), arrays.read, transform)


def _of_dataset(items: Items, function: Callable[[Any], Any] | None) -> Source:
    """Degradations come before a dataset's own transform, if that can be taken out of it."""
    if not len(items):
        raise InputError(f"{ORIGIN}: it is empty")
    for index in range(min(len(items), 8)):
        if not np.array_equal(items[index][0], items[index][0]):
            raise InputError(
                f"{ORIGIN}: it gives one index different images. Take out its random augmentation"
            )
    if apart := items.before_transform():
        function = _after(apart[1], function, items[0][0], apart[0][0][0])
        items = apart[0]
    return _of_images(Mapped(lambda item: item[0], items), items.labels, items.names, function)


def _after(
    own: Callable[[Any], Any], given: Callable[[Any], Any] | None, item: Any, raw: Any
) -> Callable[[Any], Any]:
    """The user's transform follows the dataset's own, unless it only repeats it."""
    if given is None:
        return own
    with suppress(Exception):  # It may need what the dataset's own has made.
        if np.array_equal(given(raw), item):
            return own
    return lambda image: given(own(image))


def _of_images(
    images: Any, labels: Any, names: Sequence[str], function: Callable[[Any], Any] | None
) -> Source:
    """Values of over 8 bits are a model's input already, so it gets them back as they are."""
    form = Form.of(images)
    arrays = Arrays(Mapped(form.picture, images), labels, names)
    function = function or (None if form.dtype == np.uint8 else _unchanged)
    return Source(arrays.listing(), arrays.read, Transform(function, form.restored) if function else None)


def _unchanged(image: Any) -> Any:
    return image
