"""Images that are in memory already, as a listing whose paths are their indices."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from eyechart.data.entries import Entry, Listing, composed
from eyechart.errors import InputError
from eyechart.images import pixels_of

ORIGIN = Path("the arrays")


@dataclass(frozen=True)
class Arrays:
    images: Sequence[Any]  # Each a uint8 array (height, width) or (height, width, channels), or a PIL image.
    labels: Any = None

    def listing(self) -> Listing:
        labels = [""] * len(self.images) if self.labels is None else self._names()
        entries = tuple(Entry(str(index), label) for index, label in enumerate(labels))
        return Listing(ORIGIN, Path(), entries, {})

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

    def _names(self) -> list[str]:
        labels = np.asarray(self.labels)
        if labels.shape not in ((len(self.images),), (len(self.images), 1)):
            raise InputError(f"{ORIGIN}: {len(self.images)} images need as many labels, not {labels.shape}")
        values = labels.ravel().tolist()
        if missing := [index for index, value in enumerate(values) if value in (None, "") or value != value]:
            raise InputError(f"{ORIGIN}: image {missing[0]} has no label")
        return [composed(f"{value:.15g}" if isinstance(value, float) else str(value)) for value in values]
