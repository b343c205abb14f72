"""Tests of significance that need no large sample."""

import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. statsmodels' version runs the garbage collector on every call."""
    order = np.argsort(p)
    adjusted = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted[np.argsort(order)]


def sign_flip_p(differences: np.ndarray) -> float:
    """The chance of so high a sum, were each whole-numbered difference as likely to have the other sign.

    Exact: the distribution of the sum is a product of Fourier transforms.
    """
    sizes, counts = np.unique(np.abs(differences).astype(int), return_counts=True)
    length = int(sizes @ counts) + 1
    turns = np.exp(-2j * np.pi * np.fft.rfftfreq(length))
    spectrum = np.prod(
        [((1 + turns**size) / 2) ** count for size, count in zip(sizes, counts, strict=True)], axis=0
    )
    chances = np.fft.irfft(spectrum, length)  # Of each total of the positive differences.
    return round(float(chances[int(differences[differences > 0].sum()) :].sum().clip(0, 1)), 10)
