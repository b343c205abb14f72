"""What is left of two pictures that lie over each other, once what they share is taken out.

Copies leave only noise. Distinct parts in one fixture, or of one design, leave their own structure.
"""

import numpy as np
from scipy import fft

from eyechart.data.likeness.alignment import Overlay
from eyechart.data.likeness.thumbnails import band, blurred, grown, local_mean, shrunk

STRUCTURE, DETAIL, GRAIN = (1.2, 3), (0.8, 2), (0.1, 0.8)  # Three bands, each between two Gaussians.
WHITE = 0.055  # The power of white noise in the band of structure, over that in the band of grain.
LEAST_PART = 0.04  # The share of the overlap that a part must cover. A clock in a corner covers less.

# What copies may leave: a multiple of their noise, a power in grey levels, and a share of their structure.
# A sparse design says little about a part, so its limits are strict. Leniency allows for compression.
STRICT, LENIENT = (3, 0.02, 0.005), (8, 0.3, 0.08)
# Leniency grows over these ranges of the detail that agrees, and of how evenly structure fills the picture.
SHARES, EVENNESS = (0.45, 0.65), (0.15, 0.3)


def leftover(pair: Overlay, share: float, blotchy: bool) -> float:
    """The share of the local structure that is unexplained, where most of it is. It is 0 for copies.

    `share` is how much of their detail the pictures have in common. `blotchy` ones may show compression.
    """
    seen = pair.overlap & ~_blanked(pair.first) & ~_blanked(pair.second)
    if seen.sum() < pair.overlap.sum() / 2:
        seen = pair.overlap
    structure, left = _unexplained(*_bands(pair, seen, *STRUCTURE))
    noise = WHITE * _quantile(_unexplained(*_bands(pair, seen, *GRAIN))[1][seen], 0.5)
    evenness = _quantile(structure[seen], 0.25) / (structure[seen].mean() + 1e-6)
    leniency = max(blotchy, np.interp(share, SHARES, (0, 1)), np.interp(evenness, EVENNESS, (0, 1)))
    multiple, floor, misfit = (STRICT + leniency * np.subtract(LENIENT, STRICT)).tolist()
    excess = ((left - multiple * noise - floor) / (structure + floor) - misfit).clip(0) * seen
    if np.count_nonzero(excess) > LEAST_PART * seen.sum():
        excess[_moved(pair, excess > 0)] = 0
    return _quantile(excess[seen], 1 - LEAST_PART)


def _quantile(values: np.ndarray, share: float) -> float:
    """A quantile by sorting, which is several times as quick as `numpy.quantile`."""
    return float(np.sort(values)[int(share * len(values))])


def _blanked(picture: np.ndarray) -> np.ndarray:
    """A mask of black or white patches and their rims: glare, and augmentation's corners and cut-outs."""
    return grown(shrunk(np.abs(picture - 127.5) > 122, 1), 3)


def _bands(pair: Overlay, seen: np.ndarray, finest: float, coarsest: float) -> list[np.ndarray]:
    """A band of each picture, filtered so that no pixel outside `seen` affects it."""
    weight = seen.astype(np.float32)
    fine, coarse = (weight / (blurred(weight, sigma) + 1e-6) for sigma in (finest, coarsest))
    inside = pair.first * weight, pair.second * weight
    return [blurred(each, finest) * fine - blurred(each, coarsest) * coarse for each in inside]


def _unexplained(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The local power of the fainter picture, and how much of it the other leaves unexplained at any gain."""
    powers, cross = (local_mean(first**2), local_mean(second**2)), local_mean(first * second)
    fainter = np.minimum(*powers)
    return fainter, fainter - np.maximum(cross, 0) ** 2 / (np.maximum(*powers) + 1e-6)


def _moved(pair: Overlay, differing: np.ndarray) -> np.ndarray:
    """Where the pictures differ because one thing has moved before the background: its old and new place."""
    first, second = band(pair.first, *DETAIL), band(pair.second, *DETAIL)
    shape = [fft.next_fast_len(side, real=True) for side in first.shape]
    signs = np.sign(first) - np.sign(second), np.sign(second)  # The still background cancels in the first.
    changes, reference = (fft.rfft2(each * differing, shape) for each in signs)
    correlation = fft.fftshift(fft.irfft2(changes * reference.conj(), shape))
    shift = np.unravel_index(correlation.argmax(), shape) - np.array(shape) // 2
    structure, left = _unexplained(first, np.roll(second, shift, (0, 1)))
    # A regular print also fits after a shift, but no better than it does in place.
    fits = left < np.minimum(0.35 * structure, 0.6 * _unexplained(first, second)[1])
    thing = shrunk(grown(differing, 2) & fits, 2)
    if thing.sum() < 0.05 * differing.sum():  # This little can agree by chance.
        return np.zeros_like(thing)
    return grown(thing | np.roll(thing, -shift, (0, 1)), 13)
