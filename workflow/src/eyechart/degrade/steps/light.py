"""The steps that change the light. They work on linear light, and take images for sRGB."""

from functools import cache

import cv2
import numpy as np

from eyechart.degrade.steps.shot import DRAWS, GREYS, Shot, as_bytes

FULL_WELL = 5000  # Electrons at white, as in a small industrial sensor.
READ_NOISE = 3  # Electrons.
STEPS_OF_LIGHT = 2**16 - 1  # A table encodes this many. The darkest is a twentieth of a grey level.
MID_GREY = 0.216  # The linear light of the grey 128.
WAVELENGTHS = np.array([0.610, 0.550, 0.465])  # Red, green and blue, in micrometres.
PLANCK = 0.014388  # The second radiation constant, in micrometres per mired.

LIGHT = np.where(GREYS <= 10.31, GREYS / 255 / 12.92, ((GREYS / 255 + 0.055) / 1.055) ** 2.4)


def dark(pixels: np.ndarray, stops: float, shot: Shot) -> np.ndarray:
    """Reduce the light and add the shot and read noise that follow, with no gain to make up for it."""
    electrons = LIGHT * np.float32(FULL_WELL * 2.0**-stops)
    mean, spread = electrons / FULL_WELL, np.sqrt(electrons + READ_NOISE**2) / FULL_WELL
    if shot.binning > 1:
        return shot.binned(pixels, encoded(mean[:, None] + spread[:, None] * DRAWS))
    light = shot.drawn(pixels, mean, spread)
    return cv2.LUT(cv2.addWeighted(light, STEPS_OF_LIGHT, light, 0, 0, dtype=cv2.CV_16U), _encoding())


def glare(pixels: np.ndarray, stops: float, shot: Shot) -> np.ndarray:
    return cv2.LUT(as_bytes(pixels), encoded(LIGHT * 2.0**stops))


def dim(pixels: np.ndarray, stops: float, shot: Shot) -> np.ndarray:
    """Reduce the light without adding noise, as on a sensor that is quieter than that of `dark`."""
    return glare(pixels, -stops, shot)


def cast(pixels: np.ndarray, mired: float, shot: Shot) -> np.ndarray:
    """Make the light warmer or cooler than the white balance expects, by Wien's law.

    An image shifts in the same direction at every level.
    """
    if pixels.ndim == 2:
        return pixels
    shift = mired * shot.image_rng.choice([-1, 1])
    gains = np.exp(PLANCK * shift * (1 / WAVELENGTHS[1] - 1 / WAVELENGTHS))
    return cv2.LUT(as_bytes(pixels), encoded(LIGHT[:, None, None] * gains))


@cache
def _encoding() -> np.ndarray:
    return encoded(np.linspace(0, 1, 1 + STEPS_OF_LIGHT))


def encoded(light: np.ndarray) -> np.ndarray:
    """Clip linear light and encode it as 8-bit sRGB."""
    light = light.clip(0, 1)
    greys = np.where(light <= 0.0031308, 255 * 12.92 * light, 269.025 * light ** (1 / 2.4) - 14.025)
    return np.rint(greys).astype(np.uint8)
