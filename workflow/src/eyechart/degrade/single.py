"""Degrade one image, for use in the user's own code."""

from pathlib import Path

import numpy as np

from eyechart.degrade.framing import Frame
from eyechart.degrade.scene import Scene
from eyechart.degrade.table import DEGRADATIONS, built_in_degradation
from eyechart.errors import InputError, nearest


def at_level(
    image: np.ndarray, mode: str, level: int, seed: int = 0, *, frost: str | Path | None = None
) -> np.ndarray:
    """Return a degraded copy of an image. The image is neither framed nor saved as JPEG.

    Parameters
    ----------
    image : uint8 (height, width) or (height, width, 3).
    mode : a built-in degradation, such as "blur", "motion" or "snow".
    level : from 1, which is the original, to 9. ImageNet-C's corruptions end at 6, their severity 5.
    seed : whatever is random depends only on the image, the level and the seed, so vary it with the epoch.
    frost : a folder with ImageNet-C's photographs of frost, which are otherwise downloaded.

    Returns
    -------
    A new uint8 array of the image's shape.

    Raises
    ------
    InputError : if the image has another type or shape, the mode or the level does not exist, or the mode
        is "frost" and its photographs can be neither found nor downloaded.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart.degrade import at_level
    >>> image = np.full((64, 64, 3), 128, np.uint8)
    >>> noisy = at_level(image, "noise", 4, seed=17)
    >>> noisy.shape, round(noisy.std())
    ((64, 64, 3), 12)
    """
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in ((), (3,)) or not image.size:
        raise InputError(f"expected a uint8 image, (h, w) or (h, w, 3), not {image.dtype} {image.shape}")
    if mode not in DEGRADATIONS:
        raise InputError(f"there is no mode {mode!r}. {nearest(mode, DEGRADATIONS)}")
    degradation = built_in_degradation(mode, frost)
    if level not in range(1, 1 + degradation.levels):
        raise InputError(f"{mode} has the levels 1 to {degradation.levels}, not {level}")
    picture = degradation.at(Scene(image, Frame("resize", image.shape[:2]), int(seed)), int(level))
    return picture.copy() if np.may_share_memory(picture, image) or not picture.flags.writeable else picture
