"""Blur, noise and scale as Gadermayr and Uhl define them (section 3.1), and our mix of the three."""

import cv2
import numpy as np
from numpy.random import Generator

from eyechart.degrade.scene import Scene

# For levels 1 to 9, these are the sigmas in working pixels and in grey levels, and the factors to shrink by.
BLURS = tuple(0.5 * step for step in range(9))
NOISES = tuple(4 * step for step in range(9))
SHRINKS = tuple(2 ** (0.25 * step) for step in range(9))


def blur(scene: Scene, sigma: float, level: int) -> np.ndarray:
    return _photograph(scene, blur=sigma)


def noise(scene: Scene, sigma: float, level: int) -> np.ndarray:
    return _photograph(scene, scene.random(level), noise=sigma)


def scale(scene: Scene, factor: float, level: int) -> np.ndarray:
    return _photograph(scene, shrink=factor)


def mixed(scene: Scene, highest: float, level: int) -> np.ndarray:
    """Apply blur, noise and scale, each at a random level up to `highest`."""
    rng, shrinks = scene.random(level), sum(factor <= scene.most_shrink for factor in SHRINKS)
    steps = rng.integers(1, (int(highest), int(highest), min(int(highest), shrinks)), endpoint=True) - 1
    return _photograph(scene, rng, BLURS[steps[0]], NOISES[steps[1]], SHRINKS[steps[2]])


def _photograph(
    scene: Scene, rng: Generator | None = None, blur: float = 0, noise: float = 0, shrink: float = 1
) -> np.ndarray:
    """Shrink, blur, crop and add noise, in the order of a camera; round and clip once at the end."""
    radius = int(4 * blur + 0.5)
    window, inner = scene.surroundings(radius, shrink)
    if not blur and not noise:
        return window[inner].copy()
    pixels: np.ndarray = window.astype(np.float32)
    if radius:
        pixels = cv2.GaussianBlur(pixels, (2 * radius + 1,) * 2, blur, borderType=cv2.BORDER_REFLECT)
    pixels = pixels[inner]
    if rng and noise:
        pixels += np.float32(noise) * rng.standard_normal(pixels.shape, np.float32)
    return cv2.convertScaleAbs(np.maximum(pixels, 0))
