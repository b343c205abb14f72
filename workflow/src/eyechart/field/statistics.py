"""The statistics of a picture from which its blur, light, noise and compression can be read."""

from functools import cache

import cv2
import numpy as np

from eyechart.degrade.scene import JPEG_BLOCK

RINGS, BANDS, SECTORS = 14, 5, 8  # The spectrum is averaged in rings, and in wider bands by direction.
QUANTILES = (0.02, 0.1, 0.5, 0.9, 0.98, 0.998)
OCTAVES = 4
TINT_WEIGHT = 5  # A tint of 2% then counts as much as a power of 10%.
FLOOR = 0.25  # Powers below this, a noise of half a grey level, hardly count.
_COSINES = cv2.dct(np.eye(JPEG_BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS)
_BASIS = np.kron(_COSINES, _COSINES)
_ORDERS = np.digitize(np.add(*np.indices(_COSINES.shape)).ravel(), [1, 3, 5, 8])  # From coarse to fine.


def statistics(detail: np.ndarray, overview: np.ndarray) -> np.ndarray:
    """`detail` holds a file's own pixels, on JPEG's grid, and `overview` all of it. Both are uint8 grey."""
    levels = np.searchsorted(np.bincount(overview.ravel()).cumsum(), np.multiply(QUANTILES, overview.size))
    detail, overview = detail.astype(np.float32), overview.astype(np.float32)
    parts = [part(view) for view in (detail, overview) for part in (_spectrum, _contrasts)]
    return np.concatenate([*parts, np.log(levels + 2.0), _compression(detail)], dtype=np.float32)


def colours(overview: np.ndarray) -> np.ndarray:
    """The tint of a picture, and how much it varies. No fault that is simulated moves either far."""
    if overview.ndim == 2:
        return np.zeros(3, np.float32)
    logs = np.log(cv2.resize(overview, (8, 8), interpolation=cv2.INTER_AREA).reshape(-1, 3) + np.float32(16))
    tints = logs[:, ::2] - logs[:, 1:2]
    return TINT_WEIGHT * np.append(tints.mean(axis=0), tints.std(axis=0).mean())


def _spectrum(plane: np.ndarray) -> np.ndarray:
    """The log power in each ring, and how far the directions of each band differ, as they do in a smear."""
    window, rings, sectors = _layout(plane.shape)
    power = np.abs(np.fft.rfft2((plane - plane.mean()) * window)).ravel() ** 2 + FLOOR
    by_sector = np.log(_means(power, sectors, BANDS * SECTORS)).reshape(BANDS, SECTORS)
    by_sector -= by_sector.mean(axis=1, keepdims=True)
    by_ring = np.log(_means(power, rings, RINGS))
    return np.concatenate([by_ring, by_sector.min(axis=1), by_sector.max(axis=1)])


def _means(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """The mean of each of the first `count` groups. That of an empty one is the floor."""
    sums, sizes = (np.bincount(groups, each, count + 1)[:count] for each in (values, None))
    return np.maximum(sums / np.maximum(sizes, 1), FLOOR)


@cache
def _layout(shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A window, and the ring and the sector of each frequency. Those that are left out get a last number."""
    window = np.outer(*(np.hanning(side + 2)[1:-1] ** 0.5 for side in shape)).astype(np.float32)
    down, across = np.meshgrid(np.fft.fftfreq(shape[0]), np.fft.rfftfreq(shape[1]), indexing="ij")
    radius, angle = np.hypot(down, across).ravel(), np.arctan2(down, across).ravel()
    rings = np.digitize(radius, np.linspace(0.1, 0.8, RINGS + 1) ** 2) - 1
    bands = np.digitize(radius, np.geomspace(0.03, 0.5, BANDS + 1)) - 1
    sectors = bands * SECTORS + np.rint(angle / np.pi * SECTORS).astype(int) % SECTORS
    inside = (bands >= 0) & (bands < BANDS)
    return window / np.linalg.norm(window), rings % (RINGS + 1), np.where(inside, sectors, BANDS * SECTORS)


def _contrasts(plane: np.ndarray) -> np.ndarray:
    """Three means of the contrast in each octave. Noise sets the geometric one, and edges the quadratic."""
    values = []
    for _ in range(OCTAVES):
        contrast = np.abs(cv2.Laplacian(plane, -1)) + 1
        values += [np.log(contrast).mean(), np.log(contrast.mean()), np.log(np.square(contrast).mean()) / 2]
        plane = cv2.pyrDown(plane)
    return np.array(values)


def _compression(plane: np.ndarray) -> np.ndarray:
    """JPEG sets coefficients to zero in the blocks on its grid, and not in those between."""
    sizes = [np.log(np.abs(_block_cosines(plane[start:, start:])) + 0.5) for start in (0, JPEG_BLOCK // 2)]
    on_grid, between = (np.bincount(_ORDERS, each.mean(axis=0)) / np.bincount(_ORDERS) for each in sizes)
    return (on_grid - between)[1:]


def _block_cosines(plane: np.ndarray) -> np.ndarray:
    """The cosine transform of each whole block, as (blocks, 64)."""
    rows, columns = (side // JPEG_BLOCK for side in plane.shape)
    blocks = plane[: rows * JPEG_BLOCK, : columns * JPEG_BLOCK].reshape(rows, JPEG_BLOCK, columns, JPEG_BLOCK)
    return blocks.swapaxes(1, 2).reshape(rows * columns, -1) @ _BASIS
