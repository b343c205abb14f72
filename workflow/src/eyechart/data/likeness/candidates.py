"""Choosing the pairs worth comparing. Each descriptor votes for the picture with its nearest neighbour."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from eyechart.data.likeness.thumbnails import unit

CELL = 1024  # The mean number of descriptors that are nearest to one centre.
SAMPLE = 24  # The centres are learnt from this many descriptors for each centre.
NEARLY = 0.9  # A descriptor counts as nearly as near from this share of the highest similarity.


class Candidate(NamedTuple):
    rank: int  # It is 0 for the first choice of a group.
    first: int
    second: int


class Index:
    """Descriptors (pictures, count, length) in k-means cells, so that only similar ones are compared.

    Their entries are whole numbers, whose products are exact, so no result depends on the number of threads.
    """

    def __init__(self, descriptors: np.ndarray):
        self.count, self.vectors = descriptors.shape[1], descriptors.reshape(-1, descriptors.shape[2])
        self.cells = list(self._cells(np.flatnonzero(self.vectors.any(axis=1)).astype(np.int32)))

    def _cells(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """Each row lies in the cells of its two nearest centres. An overfull cell is cut up."""
        if len(rows) <= 4 * CELL:
            yield rows
            return
        centres = self._centres(rows)
        homes = np.concatenate([_two_nearest(self.vectors[part], centres) for part in _parts(rows, CELL)])
        order = np.argsort(homes, axis=None, kind="stable")
        for cell in np.split(rows[order // 2], np.bincount(homes.ravel()).cumsum()):
            yield from _parts(cell, 6 * CELL)

    def _centres(self, rows: np.ndarray) -> np.ndarray:
        count = len(rows) // CELL
        sample = self.vectors[np.random.default_rng(0).choice(rows, SAMPLE * count, replace=False)]
        centres = sample[:count].astype(np.float32)
        for _ in range(3):
            homes = np.concatenate([(part @ centres.T).argmax(axis=1) for part in _parts(sample, CELL)])
            members = sparse.coo_array((np.ones(len(homes)), (homes, range(len(homes)))), (count, len(homes)))
            centres = np.rint(127 * unit(members @ sample))
        return centres

    def candidates(self, groups: np.ndarray, asking: np.ndarray, most: int) -> list[Candidate]:
        """For each `asking` group, its best pair with each of the `most` groups that it votes for most."""
        nearest, weights = self._votes(groups, asking)
        ballots = []
        for picture in np.flatnonzero(asking):
            others, choice = np.unique(nearest[picture], return_inverse=True)
            votes = np.bincount(choice, weights[picture])
            leaders = np.argsort(-votes, kind="stable")[:most]
            ballots += [(votes[top], picture, others[top]) for top in leaders if votes[top]]
        partners: defaultdict[int, set[int]] = defaultdict(set)
        candidates = []
        for _, picture, other in sorted(ballots, reverse=True):
            chosen = partners[groups[picture]]
            if len(chosen) < most and groups[other] not in chosen:
                candidates.append(Candidate(len(chosen), int(min(picture, other)), int(max(picture, other))))
                chosen.add(groups[other])
        return candidates

    def _votes(self, groups: np.ndarray, asking: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each descriptor, the picture in another group that holds its nearest, and the vote's weight.

        A vote weighs less if many are nearly as near, as they are on a fixture.
        """
        best, weights = np.zeros((2, len(self.vectors)), np.float32)
        nearest = np.zeros(len(self.vectors), np.int32)
        for cell in self.cells:
            pictures, vectors = cell // self.count, self.vectors[cell].astype(np.float32)
            cell_groups = groups[pictures].astype(np.int32)
            for part in _parts(np.flatnonzero(asking[pictures]), 128):
                similarity = vectors[part] @ vectors.T
                similarity[cell_groups[part, None] == cell_groups] = 0
                columns = similarity.argmax(axis=1)
                highest = similarity[np.arange(len(part)), columns]
                peers = (similarity >= NEARLY * highest[:, None]).sum(axis=1, dtype=np.uint16)
                better = highest > best[cell[part]]
                rows = cell[part[better]]
                best[rows], nearest[rows] = highest[better], pictures[columns[better]]
                weights[rows] = 1 / peers[better]
        return nearest.reshape(-1, self.count), weights.reshape(-1, self.count)


def _two_nearest(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    similarity = vectors @ centres.T
    nearest = similarity.argmax(axis=1)
    similarity[np.arange(len(vectors)), nearest] = -np.inf
    return np.column_stack([nearest, similarity.argmax(axis=1)]).astype(np.int32)


def _parts(rows: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (rows[start : start + size] for start in range(0, len(rows), size))
