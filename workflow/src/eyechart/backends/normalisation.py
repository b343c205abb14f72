"""How pixels are scaled for a network with a floating-point input."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from eyechart.errors import InputError
from eyechart.images import to_grey


@dataclass(frozen=True)
class Normalisation:
    """The scaling `(pixel / 255 - mean) / std`, with the values in the network's own order of channels."""

    mean: Sequence[float] = (0,)
    std: Sequence[float] = (1,)
    bgr: bool = False

    def __post_init__(self) -> None:
        for name in ("mean", "std"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    def overlaid(
        self, mean: Sequence[float] | None, std: Sequence[float] | None, bgr: bool | None
    ) -> "Normalisation":
        """A copy in which each argument that is given replaces the present value."""
        bgr = self.bgr if bgr is None else bgr
        return Normalisation(mean or self.mean, std or self.std, bgr)

    def require_fit(self, channels: int, owner: str) -> None:
        for name, values in (("mean", self.mean), ("std", self.std)):
            if len(values) not in (1, channels):
                raise InputError(f"{owner}: takes {channels} channel(s), but {name} has {len(values)} values")
        if not (np.isfinite([*self.mean, *self.std]).all() and min(self.std) > 0):
            raise InputError(f"{owner}: mean must be finite and std above 0, not {self.mean} and {self.std}")

    def planes(self, images: np.ndarray, channels: int) -> np.ndarray:
        """Convert RGB images (n, height, width, 3) to uint8 (n, channels, height, width)."""
        if channels == 1:
            return to_grey(images)[:, None]
        return images.transpose(0, 3, 1, 2)[:, :: -1 if self.bgr else 1]

    def __call__(self, images: np.ndarray, channels: int = 3) -> np.ndarray:
        """Convert RGB images (n, height, width, 3) to normalised float32 (n, channels, height, width)."""
        mean, std = (
            np.resize(np.array(values, np.float32), channels)[:, None] for values in (self.mean, self.std)
        )
        tables, planes = (np.arange(256, dtype=np.float32) / 255 - mean) / std, self.planes(images, channels)
        batch = np.empty(planes.shape, np.float32)
        for image, channel in np.ndindex(planes.shape[:2]):
            cv2.LUT(planes[image, channel], tables[channel], batch[image, channel])
        return batch


# The input ranges that networks are commonly trained on.
RANGES = {
    "0 to 1": Normalisation(),
    "0 to 255": Normalisation(std=(1 / 255,)),
    "-1 to 1": Normalisation((0.5,), (0.5,)),
    "of ImageNet's mean and std": Normalisation((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
    "0 to 255, less the means 104, 117 and 124": Normalisation(
        np.divide((104, 117, 124), 255).tolist(), (1 / 255,), bgr=True
    ),
    "of MNIST's mean and std": Normalisation((0.1307,), (0.3081,)),
}
