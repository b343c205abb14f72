"""Finding look-alikes: recompressed or resized copies, frames of one video, and exposures of one part.

Two images are alike when their fine structure correlates. What many images of a class share, such as the
fixture in front of a fixed camera, is no sign of copying, and is taken out first.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eyechart.images import to_grey

SIDE = 64
# The correlation from which images are alike. Within a crowd it is raised, until the crowd falls apart.
THRESHOLDS = (0.8, 0.8, 0.9, 0.95, 0.98)
CROWD, CROWD_SHARE = 5, 0.2  # So many alike images, and more than this share of a class, are a crowd.
NEIGHBOURS = 8  # Links of each image that are tried.
# The search compares short sketches within blocks of similar images, and deals the blocks anew in each round.
SKETCH, BLOCK, ROUNDS, SKETCH_ERROR = 256, 512, 24, 0.12
CHUNK = 2048


def signature(pixels: np.ndarray) -> np.ndarray:
    """The band of detail that survives compression and resizing, with its strongest edges tamed."""
    grey = pixels if pixels.ndim == 2 else to_grey(pixels)
    small = cv2.resize(grey.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    detail = (cv2.GaussianBlur(small, (0, 0), 0.7) - cv2.GaussianBlur(small, (0, 0), 2)).ravel().round(3)
    return np.rint(8 * np.sign(detail) * np.sqrt(np.abs(detail))).astype(np.int8)


def look_alikes(signatures: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each image, the first of those that it is linked to by a chain of likenesses."""
    first, sizes = np.arange(len(labels)), np.bincount(labels)
    pending = [(first.copy(), 0)]
    while pending:
        rows, depth = pending.pop()
        for members in _clusters(signatures, rows, THRESHOLDS[depth]):
            if (
                len(members) < CROWD
                or (np.bincount(labels[members], minlength=len(sizes)) / sizes).max() <= CROWD_SHARE
            ):
                first[members] = members[0]
            elif depth + 1 < len(THRESHOLDS):
                pending.append((members, depth + 1))
    return first


def _clusters(signatures: np.ndarray, rows: np.ndarray, threshold: float) -> Iterator[np.ndarray]:
    """The linked groups among the rows, once what all of them share is taken out."""
    chunks = np.split(rows, range(CHUNK, len(rows), CHUNK))
    shared = sum(_unit(signatures[chunk]).sum(axis=0) for chunk in chunks) / len(rows) * (len(rows) >= CROWD)

    def own(chosen: np.ndarray) -> np.ndarray:
        whole = _unit(signatures[chosen])
        return _unit(whole - shared) * whole.any(axis=1, keepdims=True)  # A blank image is like no other.

    projection = np.random.default_rng(0).standard_normal((SIDE**2, SKETCH), np.float32)
    pairs = _near_pairs(
        _unit(np.concatenate([own(chunk) @ projection for chunk in chunks])), threshold - SKETCH_ERROR
    )
    parts = np.split(rows[pairs], range(CHUNK, len(pairs), CHUNK))
    pairs = pairs[
        np.concatenate([(own(part[:, 0]) * own(part[:, 1])).sum(axis=1) >= threshold for part in parts])
    ]
    _, cluster = connected_components(
        sparse.coo_array((np.ones(len(pairs)), pairs.T), (len(rows),) * 2), directed=False
    )
    order = np.argsort(cluster, kind="stable")
    return (
        rows[each] for each in np.split(order, np.flatnonzero(np.diff(cluster[order])) + 1) if len(each) > 1
    )


def _near_pairs(sketches: np.ndarray, least: float) -> np.ndarray:
    """Pairs (n, 2) that may be alike. Sorting by the sides of random planes brings them together."""
    rng, count, found = np.random.default_rng(0), len(sketches), []
    for _ in range(ROUNDS if count > BLOCK else 1):
        order = np.lexsort((sketches @ rng.standard_normal((SKETCH, 20), np.float32) > 0).T)
        for block in np.array_split(order, -(-count // BLOCK)):
            alike = np.triu(sketches[block] @ sketches[block].T, 1)
            rows, columns = np.nonzero(alike >= least)
            best = np.lexsort((-alike[rows, columns], rows))
            best = best[np.arange(len(best)) - np.searchsorted(rows, rows) < NEIGHBOURS]
            found.append(np.sort([block[rows[best]], block[columns[best]]], axis=0).T)
    return np.unique(np.concatenate(found), axis=0)


def _unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32, copy=False)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-6))
