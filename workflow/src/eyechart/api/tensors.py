"""Turning a dataset's images into pictures that can be degraded, and those back into what it yields."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from eyechart.backends.normalisation import RANGES
from eyechart.core.pixels import with_channels
from eyechart.errors import InputError
from eyechart.images import pixels_of

SAMPLE = 64  # The form of the images is read from about this many.
TOLERANCE = 0.05  # A value that comes from 8 bits lies this close to a grey level.


@dataclass(frozen=True)
class Form:
    """How the images of a dataset differ from uint8 pictures (height, width[, 3])."""

    kind: str  # This is `pil`, `array` or `tensor`.
    colour: bool
    channel_axis: int | None = None
    dtype: Any = np.uint8
    black: Any = 0.0  # The value of black in each channel, and that of one grey level.
    step: Any = 1.0

    @classmethod
    def of(cls, images: Sequence[Any]) -> "Form":
        sample = [images[index] for index in range(0, len(images), -(-len(images) // SAMPLE))]
        if isinstance(first := sample[0], Image.Image):
            return cls("pil", any(each.mode != "L" for each in sample))
        kind, array = "tensor" if hasattr(first, "detach") else "array", np.asarray(first)
        axes = [
            axis
            for axis in ((0, 2) if kind == "tensor" else (2, 0))
            if array.ndim == 3 and array.shape[axis] in (1, 3)
        ]
        if not (axes or array.ndim == 2):
            raise InputError(
                f"the dataset: expected images of 1 or 3 channels, not {type(first).__name__} {array.shape}"
            )
        form = cls(kind, bool(axes) and array.shape[axes[0]] == 3, next(iter(axes), None), array.dtype)
        return form if array.dtype == np.uint8 else replace(form, **form._scale(sample, images))

    def picture(self, image: Any) -> np.ndarray:
        if self.kind == "pil":  # As in a user's own loop, opacity is dropped.
            return pixels_of(image.convert("RGB"))
        greys = np.rint((self._channels_last(image) - self.black) / self.step).clip(0, 255).astype(np.uint8)
        return greys if self.colour else greys[..., 0]

    def restored(self, picture: np.ndarray) -> Any:
        picture = with_channels(picture[None], self.colour)[0]
        if self.kind == "pil":
            return Image.fromarray(picture)
        values = (np.atleast_3d(picture) * self.step + self.black).astype(self.dtype)
        values = values[..., 0] if self.channel_axis is None else np.moveaxis(values, 2, self.channel_axis)
        if self.kind == "array":
            return values
        import torch

        return torch.from_numpy(np.ascontiguousarray(values))

    def _channels_last(self, image: Any) -> np.ndarray:
        array = np.asarray(image)
        return array[..., None] if self.channel_axis is None else np.moveaxis(array, self.channel_axis, 2)

    def _scale(self, sample: Sequence[Any], images: Sequence[Any]) -> dict[str, Any]:
        """Find the usual range whose grey levels the values lie on, or else go by those of all images."""
        values = np.concatenate([self._rows(each)[::7] for each in sample]).astype(float)
        for each in (each for each in RANGES.values() if len(each.mean) <= values.shape[1]):
            black, step = -np.divide(each.mean, each.std), 1 / (255 * np.array(each.std))
            greys = (values - black) / step
            if np.abs(greys - np.rint(greys).clip(0, 255)).max() < TOLERANCE:
                return {"black": black, "step": step}
        ends = np.array(
            [
                (rows.min(axis=0), rows.max(axis=0))
                for rows in (self._rows(images[index]) for index in range(len(images)))
            ],
            float,
        )
        black, span = ends[:, 0].min(axis=0), (ends[:, 1].max(axis=0) - ends[:, 0].min(axis=0)).clip(min=1e-9)
        gaps = np.array(
            [np.median(np.diff(np.unique(column), append=column.max() + 1e-12)) for column in values.T]
        )
        return {"black": black, "step": span / np.rint(span / gaps).clip(1, 255)}

    def _rows(self, image: Any) -> np.ndarray:
        array = self._channels_last(image)
        return array.reshape(-1, array.shape[2])
