"""The whole search, which proposes pairs, compares them and groups the pictures.

It sees each image in grey, at the area of 96 x 96 px, and uses no labels.

1. Candidates. Each picture has 64 SIFT landmarks, stored so that mirror images match, the speckle of its
   magnitude spectrum, and a coarse outline. Each of these votes for the picture that holds its nearest like,
   sought within cells of k-means. A landmark that many pictures share weighs little. The best few partners
   are compared, and groups that grew ask again.
2. Alignment. The landmarks or outlines give a pose, which is refined to an affine map.
3. Agreement. Over the overlap, the phases of the two spectra must agree by 14 standard deviations of chance,
   or by 8 for copies that lie in place. Every frequency counts the same, so stripes and printed bars count
   for little.
4. What is left. Each picture is taken out of the other, at any local gain. Black or white patches and a thing
   that has only moved are set aside. If no more than noise is left in 96% of the overlap, the two are copies,
   however many such there are.
5. Fixtures. If structure is left, and one of the two resembles at least four other parts, they share a
   fixture or a design. They then join only if they differ by less than a third of what those do. With fewer
   parts to go by, they join.

Chains of links make a source, so the two ends of a strip or a video need share nothing. Distinct parts are
joined where the pictures cannot tell: when a fixture has under five parts, when a part fills less than about
4% of the picture or is pure black or white, and when plain shapes differ only in place and size.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from eyechart.data.likeness.candidates import Candidate, Index
from eyechart.data.likeness.comparison import Match, compare
from eyechart.data.likeness.grouping import RIVALS, grouped
from eyechart.data.likeness.landmarks import Landmarks
from eyechart.data.likeness.outlines import Outlines
from eyechart.data.likeness.speckle import speckle
from eyechart.data.likeness.thumbnails import Thumbnail

ROUNDS = 8


def look_alikes(thumbnails: Sequence[Thumbnail]) -> np.ndarray:
    """A number for each picture, which is the same for pictures of the same thing.

    The nearest partners of a picture may all be its own copies. So a group of copies that has grown asks
    again, for partners in other groups.
    """
    search = _Search(thumbnails)
    landmarks, outlines = (Index(view.descriptors) for view in search.views)
    speckles = Index(np.array([speckle(each.grey) for each in thumbnails]))
    groups, asking = np.arange(len(thumbnails)), np.ones(len(thumbnails), bool)
    for _ in range(ROUNDS):
        first_choices = speckles.candidates(groups, asking, 1)
        # Within a fixture all outlines are alike, so their candidates are ranked last.
        last_choices = [each._replace(rank=RIVALS) for each in outlines.candidates(groups, asking, 1)]
        search.examine([*first_choices, *landmarks.candidates(groups, asking, RIVALS), *last_choices])
        before, groups = groups, np.array([search.copies[row] for row in range(len(groups))])
        asking = np.bincount(groups)[groups] != np.bincount(before)[before]
        if not asking.any():
            break
    return grouped(search.matches, len(groups))


class _Search:
    """The comparisons so far."""

    def __init__(self, thumbnails: Sequence[Thumbnail]):
        greys = [each.grey for each in thumbnails]
        self.thumbnails, self.views = thumbnails, (Landmarks(greys), Outlines(greys))
        self.matches: dict[tuple[int, int], Match] = {}
        self.tried: set[tuple[int, int]] = set()
        self.copies = DisjointSet(range(len(thumbnails)))

    def examine(self, candidates: Iterable[Candidate]) -> None:
        """Compare the best candidates first, and skip those that can tell nothing new."""
        rivals: defaultdict[int, set[int]] = defaultdict(set)
        for rank, first, second in sorted(candidates):
            one, other = self.copies[first], self.copies[second]
            in_fixture = min(len(rivals[one]), len(rivals[other])) >= RIVALS
            if one == other or (rank and in_fixture) or not (match := self._match(first, second)):
                continue
            if match.difference:
                rivals[one].add(other)
                rivals[other].add(one)
            elif match.alike:
                self.copies.merge(first, second)

    def _match(self, first: int, second: int) -> Match | None:
        if (first, second) not in self.tried:
            self.tried.add((first, second))
            poses = (view.pose(first, second) for view in self.views)
            if match := compare(self.thumbnails[first], self.thumbnails[second], poses):
                self.matches[first, second] = match
        return self.matches.get((first, second))
