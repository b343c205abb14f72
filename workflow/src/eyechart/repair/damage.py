"""What a degradation did to a picture, read from its clean twin, and the routes that group like damage.

A pair shows the damage whatever the picture's content is, and whichever mode or function has caused it.

The damage is how much of each frequency is left, how much noise came, and whether the loss has a direction.
k-means groups that of combined faults. Each level of a pure mode is a route of its own, since a blur can only
be undone if it is known closely.
"""

import numpy as np
from scipy import fft
from sklearn.cluster import KMeans

RINGS, RINGS_PER_OCTAVE, LOWEST = 7, 1.5, 0.022  # The first ring starts at this many cycles a pixel.
SECTORS = 6
QUIET = 3e-7  # The power of noise that no longer matters. Rounding to 8 bits leaves four times as much.
NOISE_WEIGHT, SMEAR_WEIGHT, COLOUR_WEIGHT = 0.1, 1, 0.7


def damage(degraded: np.ndarray, clean: np.ndarray) -> np.ndarray:
    """Return a row for each pair of planes (n, channels, height, width).

    It holds the share of each ring of the spectrum that is left, the noise in the outer rings, how much the
    loss depends on direction, and the shift of each colour.
    """
    down, across = fft.fftfreq(clean.shape[2])[:, None], fft.rfftfreq(clean.shape[3])
    ring = np.floor(RINGS_PER_OCTAVE * np.log2(np.hypot(down, across).clip(min=1e-6) / LOWEST)) + 1
    sector = (np.arctan2(down, across) % np.pi * SECTORS / np.pi).astype(int) % SECTORS
    cells = (ring.clip(0, RINGS).astype(int) * SECTORS + sector).ravel()
    window = np.outer(*map(np.hanning, clean.shape[2:])).astype(np.float32)

    def sums(values: np.ndarray) -> np.ndarray:
        return np.bincount(cells, values.ravel(), (RINGS + 1) * SECTORS).reshape(-1, SECTORS)[1:]

    rows, counts = [], sums(np.ones(len(cells))).sum(axis=1) + 1e-9
    for pair in zip(degraded, clean, strict=True):
        greys = (planes.mean(axis=0) for planes in (pair[0], as_bright(pair[1], pair[0])))
        after, before = (fft.rfft2((grey - grey.mean()) * window, norm="ortho") for grey in greys)
        cross, power = sums((after * before.conj()).real), sums(np.abs(before) ** 2) + 1e-9
        left = cross.sum(axis=1) / power.sum(axis=1)
        noise = (sums(np.abs(after) ** 2).sum(axis=1) - left * cross.sum(axis=1)).clip(min=0) / counts
        smear = np.ptp((cross / power)[1:3].clip(0, 1), axis=1).mean(keepdims=True)
        shift = np.subtract(*(planes.mean(axis=(1, 2)) for planes in pair))
        weighted = NOISE_WEIGHT * np.log(noise[3:] + QUIET), SMEAR_WEIGHT * smear, COLOUR_WEIGHT * shift
        rows.append(np.concatenate([left[:5].clip(0, 1), *weighted]))
    return np.array(rows)


def as_bright(clean: np.ndarray, exposed: np.ndarray) -> np.ndarray:
    """Give a twin its picture's brightness, since nothing can tell how bright the twin was."""
    wanted, given = (planes.mean(axis=(-3, -2, -1), keepdims=True) + 0.02 for planes in (exposed, clean))
    return clean * (wanted / given)


def grouped(damages: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Number each pair by its group, from 0 on. There may be fewer groups than `count`."""
    count = min(count, len(np.unique(damages, axis=0)))
    groups = KMeans(count, n_init=4, random_state=seed).fit_predict(damages)
    return np.unique(groups, return_inverse=True)[1]
