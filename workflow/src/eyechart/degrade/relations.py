"""Changes to a framed image that should leave its prediction alone. They need no labels."""

from collections.abc import Callable

import numpy as np

from eyechart.core.pixels import resize

BRIGHTNESS = 20  # Grey levels.
SHIFT = 0.03  # A share of the height and the width.


def _quarter_turn(image: np.ndarray) -> np.ndarray:
    return resize(np.ascontiguousarray(np.rot90(image)), image.shape[:2])


def _brightness(image: np.ndarray) -> np.ndarray:
    """Shift towards mid-grey, where the least is clipped."""
    step = BRIGHTNESS if image.mean() < 128 else -BRIGHTNESS
    return (image.astype(np.int16) + step).clip(0, 255).astype(np.uint8)


def _translation(image: np.ndarray) -> np.ndarray:
    """Move down and right, mirroring the border so that no edge is drawn."""
    height, width = image.shape[:2]
    padding = [(max(round(SHIFT * side), 1), 0) for side in (height, width)] + [(0, 0)] * (image.ndim - 2)
    return np.pad(image, padding, mode="symmetric")[:height, :width]


RELATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "flip_horizontal": np.fliplr,
    "flip_vertical": np.flipud,
    "quarter_turn": _quarter_turn,
    "brightness": _brightness,
    "translation": _translation,
}
