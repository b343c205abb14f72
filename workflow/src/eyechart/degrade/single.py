"""One degradation of one image, for users' own code."""

from pathlib import Path

import numpy as np

from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import ALEXNET
from eyechart.degrade.scene import Scene
from eyechart.degrade.table import DEGRADATIONS, corruption
from eyechart.errors import InputError, nearest


def at_level(
    image: np.ndarray, mode: str, level: int, seed: int = 0, *, frost: str | Path | None = None
) -> np.ndarray:
    """A degraded copy of a uint8 image, (height, width) or (height, width, 3). Level 1 is the original.

    Whatever is random depends on the image, the level and the seed alone, so vary the seed with the epoch.
    `frost` is a folder with ImageNet-C's photographs of frost, which are otherwise downloaded.
    """
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (3,)) or not image.size:
        raise InputError(f"expected a uint8 image, (h, w) or (h, w, 3), not {image.dtype} {image.shape}")
    if mode not in DEGRADATIONS:
        raise InputError(f"there is no mode {mode!r}. {nearest(mode, DEGRADATIONS)}")
    degradation = corruption(mode, frost) if mode in ALEXNET else DEGRADATIONS[mode]
    if level not in range(1, 1 + degradation.levels):
        raise InputError(f"{mode} has the levels 1 to {degradation.levels}, not {level}")
    scene = Scene(np.array(image, order="C"), Frame("resize", image.shape[:2]), int(seed))
    return degradation.at(scene, int(level))
