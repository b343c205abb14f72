"""Draw one Artcode, or a near miss, as a mask of ink.

Validity comes from the construction: distance transforms keep every blob clear of the walls and of
the other blobs. The decoder is never asked, so it can be tested on the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import cv2
import numpy as np
from numpy.random import Generator

from eyechart.artcodes.layouts import LAYOUTS, Layout, fill, heading, outline, smooth_field, wobbled

Flaw = Literal["open", "nested", "few"]
FLAWS: tuple[Flaw, ...] = ("open", "nested", "few")

CLEARANCE = 8  # The paper around a blob. All lengths here are in pixels of a layout.
SMALLEST_BLOB = 8
SMALLEST_RING = 16
ATTEMPTS = 60


@dataclass(frozen=True)
class Style:
    """The motifs of one picture share a style."""

    layout: Layout
    stroke: float
    swell: float  # How much the stroke varies, as a share of its width.
    wobble: float
    blob_radius: float
    empty_cells: int
    solid: bool  # The regions are cut out of a silhouette, instead of being outlined.

    @classmethod
    def random(cls, rng: Generator) -> Self:
        return cls(
            layout=LAYOUTS[rng.integers(len(LAYOUTS))],
            stroke=rng.uniform(9, 18),
            swell=rng.uniform(0, 0.3),
            wobble=rng.uniform(0, 8) if rng.random() < 0.7 else 0,
            blob_radius=rng.uniform(11, 24),
            empty_cells=int(rng.choice([0, 0, 1, 2])),
            solid=rng.random() < 0.25,
        )


class _Blob(NamedTuple):
    centre: complex
    radius: float


def motif(rng: Generator, code: Sequence[int], style: Style, flaw: Flaw | None = None) -> np.ndarray:
    """Draw `code` in `style`: uint8 (SIDE, SIDE), 255 for ink.

    A flaw leaves no code to read. `open` breaks the walls of all regions but two, `nested` puts a hole
    in a blob, and `few` leaves all regions but two without blobs.
    """
    if not code or min(code) < 1:
        raise ValueError(f"a code needs at least one blob in each region, but got {tuple(code)}")
    counts = sorted(code, reverse=True)
    for attempt in range(ATTEMPTS):
        # A crowded code may not fit the style, so later attempts relax the style step by step.
        layout = style.layout if attempt < ATTEMPTS // 4 else LAYOUTS[attempt % len(LAYOUTS)]
        cells = layout(rng, len(counts) + max(style.empty_cells - attempt // 3, 0))
        cells = wobbled(rng, cells, style.wobble)
        ink, holes = _walls(rng, cells, style)
        regions = _blobs_in(rng, holes, counts, style.blob_radius)
        if regions:
            break
    else:
        raise ValueError(f"the code {tuple(code)} has too many regions or blobs to draw")

    if flaw == "open":
        for region in rng.permutation(len(regions))[2:]:
            _breach(ink, cells, regions[region][0].centre)
    blobs = [blob for region in (regions[:2] if flaw == "few" else regions) for blob in region]
    for blob in blobs:
        fill(ink, blob.centre + blob.radius * _blob_shape(rng, blob.radius), 255)
    if flaw == "nested":
        centre, radius = max(blobs, key=lambda blob: blob.radius)
        cv2.circle(ink, _pixel(centre), round(radius), (255,), cv2.FILLED)
        cv2.circle(ink, _pixel(centre), round(radius / 2), (0,), cv2.FILLED)
    return ink


def _walls(rng: Generator, cells: np.ndarray, style: Style) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the ink of the walls, and the holes that they enclose, largest first.

    A hole has three rows, which hold the x, the y and the distance to a wall of its points.
    """
    within_cell = cv2.morphologyEx(cells, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) == 0
    walls = _depth(within_cell) < style.stroke / 2 * (1 + style.swell * smooth_field(rng))
    if style.solid:
        hull = cv2.convexHull(cv2.findNonZero(walls.view(np.uint8)))
        silhouette = cv2.fillConvexPoly(np.zeros_like(cells), hull, (1,))
        walls |= (cv2.dilate(silhouette, np.ones((9, 9), np.uint8)) > 0) & (cells == 0)
    pieces, _ = cv2.connectedComponents(walls.view(np.uint8))
    if pieces != 2:  # There must be only the paper and one root.
        return walls, []

    depth = _depth(~walls)
    count, labels = cv2.connectedComponents((~walls).view(np.uint8))
    holes = []
    for label in set(range(1, count)) - {labels[0, 0]}:
        y, x = 2 * np.array(np.nonzero(labels[::2, ::2] == label))
        if depth[y, x].max(initial=0) < CLEARANCE:
            walls |= labels == label  # A sliver is filled in.
        else:
            holes.append(np.array([x, y, depth[y, x]]))
    holes.sort(key=lambda hole: -hole[2].sum())
    return walls.astype(np.uint8) * 255, holes


def _blobs_in(rng: Generator, holes: list[np.ndarray], counts: list[int], radius: float) -> list[list[_Blob]]:
    """Place the blobs of each region in a hole. The list is empty if they do not fit."""
    if len(holes) < len(counts):
        return []
    regions: list[list[_Blob]] = []
    for hole, count in zip(holes, counts, strict=False):
        for typical in np.linspace(radius, SMALLEST_BLOB, 5):
            radii = np.maximum(typical * rng.uniform(0.7, 1.3, count), SMALLEST_BLOB)
            if not regions:  # Every motif has a blob that could take a hole, so its size tells nothing.
                radii[0] = max(radii[0], SMALLEST_RING)
            if blobs := _scatter(rng, hole, radii):
                regions.append(blobs)
                break
        else:
            return []
    return regions


def _scatter(rng: Generator, hole: np.ndarray, radii: np.ndarray) -> list[_Blob]:
    places, space = hole[0] + 1j * hole[1], hole[2] - CLEARANCE
    blobs = []
    for radius in radii:
        free = np.flatnonzero(space >= radius)
        if not free.size:
            return []
        tried = rng.choice(free, len(radii))  # The tightest of these leaves the most space for the rest.
        blobs.append(_Blob(places[tried[space[tried].argmin()]], radius))
        space = np.minimum(space, np.abs(places - blobs[-1].centre) - radius - CLEARANCE)
    return blobs


def _blob_shape(rng: Generator, radius: float) -> np.ndarray:
    """Return a random outline, squashed no thinner than the smallest blob."""
    points = outline(rng)
    squash = rng.uniform(min(SMALLEST_BLOB / radius, 1), 1)
    return (points.real + 1j * squash * points.imag) * heading(rng)


def _breach(ink: np.ndarray, cells: np.ndarray, start: complex) -> None:
    """Erase the walls on the shortest way from `start` to the paper around the motif."""
    _, labels = cv2.connectedComponents(((cells == 0) & (ink == 0)).view(np.uint8))
    y, x = np.nonzero(labels[::2, ::2] == labels[0, 0])
    outside = 2 * (x + 1j * y)
    end = outside[np.abs(outside - start).argmin()]
    cv2.line(ink, _pixel(start), _pixel(end), (0,), 2 * CLEARANCE)


def _depth(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5)


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)
