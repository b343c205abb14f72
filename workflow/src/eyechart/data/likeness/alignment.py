"""Laying one picture exactly over another."""

from typing import NamedTuple

import cv2
import numpy as np

from eyechart.data.likeness.thumbnails import blurred, relief, shrunk

LEAST_OVERLAP = 200  # Pixels.
MOST_ZOOM = 4
STEPS, SETTLED = 8, 0.05  # Refinement ends after STEPS steps, or once a step is under SETTLED pixels.


class Overlay(NamedTuple):
    """Two float pictures on one grid of pixels, and where both are seen."""

    first: np.ndarray
    second: np.ndarray
    overlap: np.ndarray
    offset: float  # How far their corners lie apart, as a share of the diagonal.


def overlay(first: np.ndarray, second: np.ndarray, pose: np.ndarray) -> Overlay | None:
    """Refine the pose and lay the pictures on the grid of the coarser one. None means too little overlap."""
    zoom = np.sqrt(abs(np.linalg.det(pose[:, :2])))
    if not 1 / MOST_ZOOM < zoom < MOST_ZOOM:
        return None
    if zoom < 1:
        first, second, pose, zoom = second, first, cv2.invertAffineTransform(pose), 1 / zoom
    fixed, moving = first.astype(np.float32), second.astype(np.float32)
    if zoom > 1.2:
        moving = blurred(moving, 0.4 * np.sqrt(zoom**2 - 1))
    pose = _refined(relief(fixed), relief(moving, 2 * zoom), pose)
    overlap = _overlap(moving, pose, fixed.shape)
    if overlap.sum() < LEAST_OVERLAP:
        return None
    warped = _warped(moving, pose, fixed.shape, cv2.INTER_CUBIC)
    return Overlay(fixed, warped, overlap, _offset(fixed, moving, pose))


def _corners(picture: np.ndarray) -> np.ndarray:
    """The four corners as columns (x, y, 1)."""
    height, width = picture.shape
    return np.array([[x - 0.5, y - 0.5, 1] for x in (0, width) for y in (0, height)]).T


def _offset(fixed: np.ndarray, moving: np.ndarray, pose: np.ndarray) -> float:
    apart = (pose @ _corners(fixed))[:, :, None] - _corners(moving)[:2, None]
    return np.hypot(*apart).min(axis=1).max() / np.hypot(*moving.shape)


def _refined(fixed: np.ndarray, moving: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Inverse compositional alignment (Baker and Matthews, 2004). It is quicker than OpenCV's ECC."""
    overlap = _overlap(moving, pose, fixed.shape)
    if overlap.sum() < LEAST_OVERLAP:
        return pose
    y, x = np.indices(fixed.shape, np.float32)
    slopes = [cv2.Sobel(fixed, -1, *order, ksize=1, scale=0.5) * overlap for order in ((1, 0), (0, 1))]
    jacobian = np.array([slope * term for slope in slopes for term in (x, y, 1)]).reshape(6, -1)
    inverse = np.linalg.inv((jacobian @ jacobian.T.copy()) + 1e-3 * np.eye(6))
    corners = _corners(fixed)
    for _ in range(STEPS):
        error = _warped(moving, pose, fixed.shape, cv2.INTER_LINEAR) - fixed
        step = (inverse @ (jacobian @ error.ravel())).reshape(2, 3)
        pose = pose - pose[:, :2] @ step
        if np.abs(step @ corners).max() < SETTLED:
            break
    return pose


def _overlap(moving: np.ndarray, pose: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Where the moving picture covers the grid, without a rim of two pixels, which filters spoil."""
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    covered = cv2.warpAffine(np.ones(moving.shape, np.uint8), pose, shape[::-1], flags=flags)
    return shrunk(covered.view(bool), 2)


def _warped(moving: np.ndarray, pose: np.ndarray, shape: tuple[int, ...], interpolation: int) -> np.ndarray:
    flags = interpolation | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(moving, pose, shape[::-1], flags=flags, borderMode=cv2.BORDER_REFLECT_101)
