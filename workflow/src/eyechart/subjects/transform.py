"""A model's own preprocessing, be it the user's or its library's, and whether our copy of it is right."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from eyechart.backends.normalisation import Normalisation
from eyechart.core.pixels import resize
from eyechart.degrade.framing import NONE, OWN, Frame
from eyechart.errors import InputError

PROBE_SHAPES = ((301, 457), (418, 291), (97, 150), (333, 500))  # They leave odd and even margins to a crop.
ROUNDING = 0.75  # Two ways of resizing differ by less than this many grey levels, on average.


def as_pil(picture: np.ndarray) -> Image.Image:
    return Image.fromarray(picture).convert("RGB")


@dataclass(frozen=True)
class Transform:
    function: Callable[[Any], Any]
    restore: Callable[[np.ndarray], Any] = as_pil  # It gives a picture the type that the function takes.
    _kinds: set[type] = field(default_factory=set, compare=False)  # The types that it has returned.

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        """Turn a uint8 picture into a model's input, without an axis for the batch."""
        values = np.asarray(result := self._applied(picture))
        self._kinds.add(type(result))
        if values.dtype.kind not in "fiu" or not values.ndim:
            raise InputError(f"the transform must return a tensor or an array, not {values!r:.80}")
        return values[0] if values.ndim == 4 and len(values) == 1 else values

    def as_given(self, batch: np.ndarray) -> Any:
        """Return a batch as a tensor, if the function makes those."""
        if any(hasattr(kind, "detach") for kind in self._kinds):
            import torch

            return torch.from_numpy(batch)
        return batch

    @cached_property
    def frame(self) -> Frame:
        """It resizes if it makes nearly the same of a picture and of its enlargement."""
        probe = probe_picture(PROBE_SHAPES[0])
        try:
            small, large = (
                self(each).astype(float) for each in (probe, probe.repeat(2, axis=0).repeat(2, axis=1))
            )
        except InputError:  # It takes only the size of the user's images. Any other fault will show on those.
            return Frame(NONE)
        sides = [side for side in small.shape if side > 4]
        if small.shape == large.shape and len(sides) == 2 and np.abs(small - large).mean() < small.std() / 4:
            return Frame(OWN, sides)
        return Frame(NONE)

    def equals(self, frame: Frame, normalisation: Normalisation, channels: int) -> bool:
        """Tell whether a frame and a normalisation give what this does, on some probe pictures."""
        greys = 255 * np.reshape(normalisation.std, (-1, 1, 1))
        for picture in map(probe_picture, PROBE_SHAPES):
            own, copy = self(picture), normalisation(frame(picture)[None], channels)[0]
            if own.shape != copy.shape or np.abs((own - copy) * greys).mean() > ROUNDING:
                return False
        return True

    def _applied(self, picture: np.ndarray) -> Any:
        try:
            result = self.function(self.restore(np.array(picture)))
            return result["pixel_values"] if isinstance(result, Mapping) else result
        except Exception as error:  # It is the user's code.
            raise InputError(f"the transform failed: {type(error).__name__}: {error}") from error


def probe_picture(shape: tuple[int, int]) -> np.ndarray:
    """A shift by a pixel shows in its coloured blobs, and the interpolation in its fine grain."""
    rng = np.random.default_rng(0)
    blobs = resize(rng.integers(40, 216, (shape[0] // 12, shape[1] // 12, 3), np.uint8), shape)
    return (blobs + rng.integers(-12, 13, blobs.shape)).clip(0, 255).astype(np.uint8)
