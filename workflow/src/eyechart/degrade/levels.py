"""One image at every level of a mode."""

import hashlib
from collections.abc import Callable

import cv2
import numpy as np

from eyechart.degrade.framing import central_patch, frame, resize
from eyechart.degrade.ladder import Ladder, Strength
from eyechart.errors import InputError

Degradation = Callable[[np.ndarray, int, np.random.Generator], np.ndarray]


def degrade(
    image: np.ndarray, ladder: Ladder, seed: int = 0, custom: Degradation | None = None
) -> np.ndarray:
    """The framed image at each level: uint8 (levels, height, width), with a last axis of 3 for RGB.

    Whatever is random depends on the seed, the image's content and the level alone. `custom` is a user's
    degradation of the framed image, for a mode of their own.
    """
    original = frame(image, ladder.framing, ladder.shape)
    content = int.from_bytes(hashlib.sha256(original.tobytes()).digest()[:16])
    source = image if ladder.framing == "crop" else original
    levels = [original]
    for level in range(2, ladder.levels + 1):
        rng = np.random.default_rng([seed, content, level])
        if custom:
            levels.append(_checked(custom(original, level, rng), original, ladder.mode))
        elif ladder.mode == "mixed":
            drawn = rng.integers(1, (level, level, min(level, ladder.scale_levels)), endpoint=True)
            levels.append(apply(source, ladder, Strength.at(*drawn.tolist()), rng))
        else:
            levels.append(apply(source, ladder, Strength.at(**{ladder.mode: level}), rng))
    return np.stack(levels)


def apply(image: np.ndarray, ladder: Ladder, strength: Strength, rng: np.random.Generator) -> np.ndarray:
    """Shrink, blur, crop and add noise, in the order of a camera; round and clip once at the end."""
    radius = int(4 * strength.blur + 0.5)
    if ladder.framing == "crop":
        window, inner = central_patch(image, ladder.shape, strength.scale, radius)
    else:
        small = [max(round(side / strength.scale), 1) for side in ladder.shape]
        window, inner = resize(resize(image, small), ladder.shape), (slice(None), slice(None))
    pixels: np.ndarray = window.astype(np.float32)
    if radius:
        pixels = cv2.GaussianBlur(pixels, (2 * radius + 1,) * 2, strength.blur, borderType=cv2.BORDER_REFLECT)
    pixels = pixels[inner]
    if strength.noise:
        pixels = pixels + strength.noise * rng.standard_normal(pixels.shape, np.float32)
    return np.rint(pixels).clip(0, 255).astype(np.uint8)


def _checked(result: np.ndarray, original: np.ndarray, mode: str) -> np.ndarray:
    result = np.asarray(result)
    if result.shape != original.shape or result.dtype != np.uint8:
        raise InputError(
            f"the degradation {mode} must return uint8 {original.shape}, not {result.dtype} {result.shape}"
        )
    return result
