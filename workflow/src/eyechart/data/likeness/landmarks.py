"""SIFT keypoints (Lowe, 2004), and the pose in which those of two pictures coincide.

A pose is an affine matrix (2, 3) from the pixels of one picture to those of another.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from eyechart.data.likeness.thumbnails import FAINTEST, band, blurred, relief, unit

COUNT = 64  # Landmarks in a picture.
PROPOSALS, QUORUM = 32, 3  # The best PROPOSALS matches each propose a pose, and QUORUM must support it.

# A SIFT descriptor is a grid of 4 x 4 cells of 8 directions. A mirror reverses its rows and its directions.
_MIRROR = np.arange(128).reshape(4, 4, 8)[::-1, :, -np.arange(8)].ravel()
_HANDEDNESS = np.tile([0, 1, 0, -1], 32)  # A mirror reverses the sign of this sum of the diagonal directions.


class Landmarks:
    """The landmarks of all pictures. A picture with fewer than COUNT is padded with zeros."""

    def __init__(self, thumbnails: Sequence[np.ndarray]):
        self.spots = np.zeros((len(thumbnails), COUNT), np.complex64)  # Each is x + iy.
        self.arms = np.zeros_like(self.spots)  # Each has the size and the direction of its landmark.
        self.mirrored = np.zeros(self.spots.shape, bool)  # Whether the descriptor is that of a mirror image.
        self.descriptors = np.zeros((*self.spots.shape, 128), np.int8)
        sift = cv2.SIFT.create(COUNT, contrastThreshold=0.01, sigma=1.4, enable_precise_upscale=True)
        for row, picture in enumerate(thumbnails):
            keypoints, histograms = sift.detectAndCompute(_evened(picture), None)
            if keypoints:
                self._keep(row, keypoints[:COUNT], np.sqrt(histograms[:COUNT]))

    def _keep(self, row: int, keypoints: Sequence[cv2.KeyPoint], roots: np.ndarray) -> None:
        """Store all descriptors with one handedness, so that mirror images match."""
        kept, mirrored = np.s_[row, : len(keypoints)], roots @ _HANDEDNESS < 0
        roots[mirrored] = roots[mirrored][:, _MIRROR]
        self.spots[kept] = [complex(*point.pt) for point in keypoints]
        self.arms[kept] = np.exp(1j * np.radians([point.angle for point in keypoints]))
        self.arms[kept] *= [point.size for point in keypoints]
        self.mirrored[kept] = mirrored
        centred = roots - np.tile(roots.reshape(-1, 16, 8).mean(axis=1), 16)
        self.descriptors[kept] = np.rint(127 * unit(centred))

    def pose(self, first: int, second: int) -> np.ndarray | None:
        """The shift, turn, zoom and mirroring that most matching landmarks agree on, if enough do."""
        queries, targets = self.descriptors[[first, second]].astype(np.float32)
        similarity = queries @ np.concatenate([targets, targets[:, _MIRROR]]).T
        best = similarity.max(axis=1)
        here = np.argsort(-best, kind="stable")[: min(PROPOSALS, np.count_nonzero(best > 0))]
        if len(here) < QUORUM:
            return None
        reversed_, there = np.divmod(similarity[here].argmax(axis=1), COUNT)
        flips = self.mirrored[first, here] ^ self.mirrored[second, there] ^ reversed_.astype(bool)
        starts, arms = self.spots[first, here], self.arms[first, here]
        starts, arms = np.where(flips, starts.conj(), starts), np.where(flips, arms.conj(), arms)
        ends, turns = self.spots[second, there], self.arms[second, there] / arms
        chosen = _consensus(starts, ends, turns, flips)
        if len(set(starts[chosen])) < QUORUM:
            return None
        return _fitted(starts[chosen], ends[chosen], flips[chosen][0])


def _evened(picture: np.ndarray) -> np.ndarray:
    """Mix coarse relief, which survives a zoom, with grain, which tells parts of one design apart."""
    grain = band(picture, 0.4, 1.5)
    grain = blurred(grain / np.sqrt(blurred(grain**2, 1.5) + FAINTEST), 1.5)
    return (128 + 28 * relief(picture, 7) + 22 * grain / (grain.std() + 0.01)).clip(0, 255).astype(np.uint8)


def _consensus(starts: np.ndarray, ends: np.ndarray, turns: np.ndarray, flips: np.ndarray) -> np.ndarray:
    """The most matches that follow the pose of any one of them. A turn is a complex factor, with its zoom."""
    reach = ends - ends[:, None]
    miss = np.abs(turns[:, None] * (starts - starts[:, None]) - reach)
    follows = (miss < 1.5 + 0.2 * np.abs(reach)) & (np.abs(turns / turns[:, None] - 1) < 0.35)
    follows &= flips == flips[:, None]
    return follows[follows.sum(axis=1).argmax()]


def _fitted(starts: np.ndarray, ends: np.ndarray, flipped: bool) -> np.ndarray:
    """The pose from the starts, which are already mirrored if it is `flipped`, to the ends.

    It is fitted by least squares, each time with less weight on the matches that it misses.
    """
    weights = np.ones(len(starts))
    for _ in range(4):
        start, end = weights @ starts / weights.sum(), weights @ ends / weights.sum()
        turn = weights @ ((starts - start).conj() * (ends - end)) / (weights @ np.abs(starts - start) ** 2)
        weights = 1 / (0.25 + np.abs(turn * (starts - start) + end - ends) ** 2)
    columns = np.array([turn, turn * (-1j if flipped else 1j), end - turn * start])
    return np.array([columns.real, columns.imag])
