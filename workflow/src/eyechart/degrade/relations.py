"""Changes to a picture that should leave its prediction alone. They need no labels."""

from collections.abc import Callable

import numpy as np

from eyechart.core.pixels import resize
from eyechart.degrade.scene import Scene

BRIGHTNESS = 20  # Grey levels.
SHIFT = 0.03  # A share of the height and the width.


def _quarter_turn(scene: Scene) -> np.ndarray:
    return resize(np.ascontiguousarray(np.rot90(scene.picture)), scene.picture.shape[:2])


def _brightness(scene: Scene) -> np.ndarray:
    """Shift towards mid-grey, where the least is clipped."""
    step = BRIGHTNESS if scene.picture.mean() < 128 else -BRIGHTNESS
    return (scene.picture.astype(np.int16) + step).clip(0, 255).astype(np.uint8)


def _translation(scene: Scene) -> np.ndarray:
    """Cut a strip off the file's bottom and right, and frame the rest. That invents no border."""
    pixels, frame = scene.original.pixels, scene.frame
    sides = np.multiply(frame.shape, 2) if frame.framing == "crop" else np.array(pixels.shape[:2])
    height, width = np.maximum(pixels.shape[:2] - np.rint(SHIFT * sides).clip(min=1).astype(int), 1)
    return resize(frame(np.ascontiguousarray(pixels[:height, :width])), scene.picture.shape[:2])


RELATIONS: dict[str, Callable[[Scene], np.ndarray]] = {
    "flip_horizontal": lambda scene: np.fliplr(scene.picture),
    "flip_vertical": lambda scene: np.flipud(scene.picture),
    "quarter_turn": _quarter_turn,
    "brightness": _brightness,
    "translation": _translation,
}
