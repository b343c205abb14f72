"""Images that are in memory already, as a listing whose paths are their indices."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from eyechart.data.entries import ONE_LABEL, Entry, Listing, composed
from eyechart.errors import InputError
from eyechart.images import pixels_of

ORIGIN = Path("the arrays")


@dataclass(frozen=True)
class Arrays:
    images: Sequence[Any]  # Each a uint8 array (height, width) or (height, width, channels), or a PIL image.
    labels: Any = None
    names: Sequence[str] = ()  # The names of the classes, if the labels are indices.

    def listing(self) -> Listing:
        return labelled(list(map(str, range(len(self.images)))), self.labels, self.names)

    def read(self, path: str) -> np.ndarray:
        image = self.images[int(path)]
        if isinstance(image, Image.Image) and image.mode[0] not in "IF":
            return pixels_of(image)
        image = np.asarray(image)
        is_picture = image.ndim >= 2 and image.shape[2:] in ((), (1,), (3,), (4,))
        if image.dtype != np.uint8 or not is_picture or not image.size:
            raise InputError(
                f"image {path}: expected uint8 (height, width) or (height, width, 3), "
                f"not {image.dtype} {image.shape}"
            )
        return pixels_of(Image.fromarray(image[..., 0] if image.shape[2:] == (1,) else image))


def labelled(paths: Sequence[str], labels: Any, names: Sequence[str] = ()) -> Listing:
    """List images with their labels, which may be names, indices or one-hot rows."""
    values: list[Any] = [""] * len(paths) if labels is None else _one_each(labels, len(paths))
    are_indices = all(isinstance(value, int | float) and value >= 0 and not value % 1 for value in values)
    if are_indices and names and max(values, default=0) < len(names) == len(set(names)):
        order = tuple(composed(str(name)) for name in names)
        texts = [order[int(value)] for value in values]
    else:
        texts = [composed(f"{value:.15g}" if isinstance(value, float) else str(value)) for value in values]
        are_all = (
            are_indices
            and not isinstance(values[0] if values else 0, bool)
            and max(values, default=0) == len(set(values)) - 1
        )
        order = tuple(sorted(set(texts), key=int)) if are_all else ()
    return Listing(ORIGIN, Path(), tuple(map(Entry, paths, texts)), {}, order=order)


def _one_each(labels: Any, count: int) -> list[Any]:
    try:
        array = np.asarray(labels)
    except ValueError:  # The images have lists of labels, of several lengths.
        raise InputError(f"{ORIGIN}: {ONE_LABEL}") from None
    if array.shape[:1] != (count,):
        raise InputError(f"{ORIGIN}: {count} images need as many labels, not {array.shape}")
    if array.size > count:
        if array.ndim > 2 or not np.isin(array, (0, 1)).all() or (array.sum(axis=1) != 1).any():
            raise InputError(f"{ORIGIN}: {ONE_LABEL}")
        array = array.argmax(axis=1)
    values = array.ravel().tolist()
    if any(isinstance(value, dict | list | set | tuple) for value in values):
        raise InputError(f"{ORIGIN}: {ONE_LABEL}")
    if missing := [index for index, value in enumerate(values) if value in (None, "") or value != value]:
        raise InputError(f"{ORIGIN}: image {missing[0]} has no label")
    return values
