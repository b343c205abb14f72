"""Read the Artcodes in a picture.

One threshold can merge two blobs or break a wall, and so read a wrong code. Here every scale and
threshold casts a vote, and each place in the picture keeps only the code with the most votes.

There are 175 ways to split a picture: five scales, each with global thresholds, local ones and ones that
follow shadows. Two kinds of reading are dropped: a page whose letters pass for regions, and a copy of another
marker that has lost regions to the picture's edge.

A code needs ten votes, or twenty if it has to look deliberate.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from eyechart.artcodes.evidence import is_convincing
from eyechart.artcodes.rules import CLASSIC, LOOSE, Code, Rules
from eyechart.artcodes.sightings import Sighting, sightings
from eyechart.artcodes.tree import NONE

__all__ = ["CLASSIC", "LOOSE", "Marker", "Rules", "decode"]

MIN_VOTES = 10  # There are 175 splits. Texture and noise read as codes too, but seldom as the same one.


@dataclass(frozen=True, eq=False)
class Marker:
    """One Artcode. Its shapes are polygons, int32 (points, 2), as x and y in the picture's pixels."""

    code: Code
    votes: int  # How many splits read this code here.
    dark: bool  # Dark ink on light paper, or the reverse.
    outline: np.ndarray = field(repr=False)
    regions: tuple[np.ndarray, ...] = field(repr=False)  # In the order of the code.
    blobs: tuple[tuple[np.ndarray, ...], ...] = field(repr=False)  # The blobs of each region.

    @property
    def text(self) -> str:
        """The code as it is usually written, such as 1-1-2-3-5."""
        return "-".join(map(str, self.code))


def decode(grey: np.ndarray, rules: Rules = LOOSE, *, doubtful: bool = False) -> list[Marker]:
    """Read the Artcodes in a picture.

    Parameters
    ----------
    grey : uint8 (height, width).
    rules : the codes that count.
    doubtful : whether to keep readings that look like an accident of the drawing.

    Returns
    -------
    A `Marker` for each copy of each code, the most certain first. It has the `code`, its `text`, its `votes`,
    and the polygons `outline`, `regions` and `blobs`.

    Raises
    ------
    ValueError : if the picture is empty, or has another type or shape.

    Examples
    --------
    >>> import numpy as np
    >>> from eyechart.artcodes.decode import decode
    >>> from eyechart.artcodes.generate import picture
    >>> from eyechart.images import to_grey
    >>> grey = to_grey(picture(np.random.default_rng(0), (1, 1, 2, 3, 5), copies=1))
    >>> [marker.text for marker in decode(grey)]
    ['1-1-2-3-5']
    """
    if grey.ndim != 2 or grey.dtype != np.uint8 or grey.size == 0:
        raise ValueError(f"expected a uint8 (height, width) image, but got {grey.dtype} {grey.shape}")
    # Strict rules apply only after the vote. Applied before it, they could let a misreading win unopposed.
    markers: list[Marker] = []
    cut_by_frame, dropped = [], []
    for group in _agreeing(sightings(grey, rules.loosened())):
        if len(group) < MIN_VOTES:
            break
        typical = _typical(group)
        labels = typical.tree.labels()
        marker = _trace(typical, labels, len(group), grey.shape)
        if _is_page(typical, labels) or any(_same_place(marker, winner) for winner in markers):
            continue
        markers.append(marker)
        if not (doubtful or is_convincing(typical, len(group))):
            dropped.append(marker)  # It keeps its place, which a weaker reading must not take.
        if typical.tree.parent[typical.root] == NONE:
            cut_by_frame.append(marker)
    dropped += [part for part in cut_by_frame if any(_is_part(part, whole) for whole in markers)]
    return [marker for marker in markers if marker not in dropped and rules.allows(marker.code)]


def _agreeing(readings: Iterable[Sighting]) -> list[list[Sighting]]:
    """Group the sightings of one code in one place, largest group first."""
    by_code: dict[Code, list[list[Sighting]]] = defaultdict(list)
    for sighting in readings:
        groups = by_code[sighting.code]
        group = next((group for group in groups if sighting.agrees_with(group[0])), None)
        if group is None:
            groups.append([sighting])
        else:
            group.append(sighting)
    return sorted((group for groups in by_code.values() for group in groups), key=len, reverse=True)


def _typical(group: list[Sighting]) -> Sighting:
    """Pick the sighting whose root has the median size among the finer half of the group.

    Such a root has neither leaked into its surroundings nor broken apart.
    """
    finer = group[: len(group) // 2 + 1]
    return sorted(finer, key=lambda each: each.tree.area[each.root] / each.tree.pixels)[len(finer) // 2]


def _trace(sighting: Sighting, labels: np.ndarray, votes: int, shape: tuple[int, ...]) -> Marker:
    tree = sighting.tree
    zoom = np.divide(shape, labels.shape)[::-1]

    def polygon(node: int) -> np.ndarray:
        top, left, bottom, right = tree.box[node]
        mask = (labels[top:bottom, left:right] == node).view(np.uint8)
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return ((contours[0][:, 0] + np.array([left, top]) + 0.5) * zoom).astype(np.int32)

    regions = sorted(sighting.regions, key=lambda region: len(tree.children(region)))
    return Marker(
        code=sighting.code,
        votes=votes,
        dark=bool(tree.dark[sighting.root]),
        outline=polygon(sighting.root),
        regions=tuple(map(polygon, regions)),
        blobs=tuple(tuple(map(polygon, tree.children(region))) for region in regions),
    )


def _is_page(sighting: Sighting, labels: np.ndarray) -> bool:
    """Whether the root is only the background, as when the letters of "good" read as 1-1-1-1.

    A page has most of the picture's edge, and most of the space between the shapes on it. A quarter of
    that space is enough where the shapes look like letters, with one or two large blobs each.
    """
    tree, root = sighting.tree, sighting.root
    edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    if np.mean(edge == root) < 0.5:
        return False
    holes = tree.parent == root
    hull = cv2.convexHull(cv2.findNonZero(holes[labels].view(np.uint8)))
    like_letters = max(sighting.code) <= 2 and sighting.blob_share > 1 / 8
    return bool(tree.area[holes].sum() < cv2.contourArea(hull) * (0.75 if like_letters else 0.5))


def _same_place(first: Marker, second: Marker) -> bool:
    """Whether a blob of either lies in a region of the other, which true markers never do."""
    return any(
        cv2.pointPolygonTest(region, blob[0].tolist(), measureDist=False) >= 0
        for one, other in ((first, second), (second, first))
        for region in one.regions
        for blobs in other.blobs
        for blob in blobs
    )


def _is_part(part: Marker, whole: Marker) -> bool:
    """Whether `part` could be a copy of `whole` that has lost regions, as at the edge of a pattern."""
    return Counter(part.code) < Counter(whole.code)
