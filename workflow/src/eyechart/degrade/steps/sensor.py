"""The sensor's noise."""

import cv2
import numpy as np

from eyechart.degrade.steps.shot import DRAWS, GREYS, Shot


def noise(pixels: np.ndarray, sigma: float, shot: Shot) -> np.ndarray:
    """Add white Gaussian noise to each channel."""
    if shot.binning > 1:
        return shot.binned(pixels, (GREYS[:, None] + sigma * DRAWS).clip(0, 255))
    return cv2.addWeighted(pixels, 1, shot.normal(pixels.shape), sigma / shot.binning, 0, dtype=cv2.CV_8U)
