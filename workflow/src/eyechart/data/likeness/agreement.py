"""How much of their detail two pictures have in common, once they lie over each other."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from scipy import fft

from eyechart.data.likeness.alignment import Overlay
from eyechart.data.likeness.thumbnails import blurred, relief, shrunk

BANDS = (0.03, 0.17), (0.03, 0.33)  # In cycles a pixel. The narrower serves blurred and noisy pictures.


class Agreement(NamedTuple):
    significance: float  # In standard deviations of what unrelated pictures give.
    coarse: float  # The share that agrees in the narrower band: 0 for unrelated pictures, 1 for equal ones.
    overall: float  # The share that agrees in the wider band.


def agreement(pair: Overlay) -> Agreement:
    """The mean cosine between the phases of the two spectra.

    Every frequency counts the same. So stripes and printed bars, which fill only a few, count for little.
    """
    x, y, width, height = cv2.boundingRect(pair.overlap.view(np.uint8))
    box = np.s_[y : y + height, x : x + width]
    window = blurred(shrunk(pair.overlap, 2).astype(np.float32), 1.5)[box]
    shape = tuple(fft.next_fast_len(side, real=True) for side in window.shape)
    first, second = (fft.rfft2(relief(picture)[box] * window, shape) for picture in pair[:2])
    cross = first * second.conj()
    cosines = cross.real / (np.abs(cross) + 1e-3)
    shares = _band_means(shape) @ cosines.ravel()
    frequencies = window.sum() * np.pi * np.diff(np.square(BANDS)).ravel()  # How many are independent.
    return Agreement((shares * np.sqrt(frequencies)).max(), *shares)


@functools.lru_cache(256)
def _band_means(shape: tuple[int, int]) -> np.ndarray:
    """The weights that average a flattened half spectrum over each band."""
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])).ravel()
    inside = np.array([(frequency > lowest) & (frequency < highest) for lowest, highest in BANDS])
    return (inside / inside.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)
