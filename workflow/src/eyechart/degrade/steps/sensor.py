"""The sensor's noise."""

import numpy as np

from eyechart.degrade.steps.shot import DRAWS, GREYS, Shot


def noise(pixels: np.ndarray, sigma: float, shot: Shot) -> np.ndarray:
    """Add white Gaussian noise to each channel."""
    if shot.binning > 1:
        return shot.binned(pixels, (GREYS[:, None] + sigma * DRAWS).clip(0, 255))
    return pixels + np.float32(sigma / shot.binning) * shot.normal(pixels.shape)
