"""Seeded pictures of Artcodes and of near misses.

Style, colour, placement and decoration are drawn without regard to the class, so only topology
separates the two.

A near miss is `open`, with a gap in all regions but two; `nested`, with a hole in one blob; or has `few`
blobs, in only two regions.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from eyechart.artcodes.layouts import fill, heading, outline, smooth_field
from eyechart.artcodes.motifs import FLAWS, Flaw, Style, motif

SMALLEST_MOTIF = 112  # Pixels. Below this, the gaps around the blobs begin to close.
LUMA = np.array([0.299, 0.587, 0.114])


def write_markers(
    folder: Path, *, markers: int = 47, others: int = 116, size: int = 256, seed: int = 0
) -> None:
    """Write a generated two-class data set as RGB PNGs in `folder`/artcode and `folder`/other.

    A file's name ends in its code or its flaw. Its content does not depend on how many are written.

    Parameters
    ----------
    folder : a `Path`, which is created if it does not exist.
    markers : the number of valid Artcodes.
    others : the number of near misses, which look alike but have no code.
    size : the side of each picture, in pixels.
    seed : the same seed gives the same pictures.

    Raises
    ------
    OSError : if the folder cannot be written to.

    Examples
    --------
    >>> from pathlib import Path
    >>> from eyechart.artcodes.generate import write_markers
    >>> write_markers(Path("markers"), markers=1, others=2)
    >>> sorted(file.name for file in Path("markers/other").iterdir())
    ['000_open.png', '001_nested.png']
    """
    for kind, (label, count) in enumerate({"artcode": markers, "other": others}.items()):
        (folder / label).mkdir(parents=True, exist_ok=True)
        for index in range(count):
            rng = np.random.default_rng([seed, kind, index])
            code = random_code(rng)
            flaw = FLAWS[index % len(FLAWS)] if label == "other" else None
            image = picture(rng, code, flaw=flaw, size=size)
            name = f"{index:03d}_{flaw or '-'.join(map(str, code))}.png"
            Image.fromarray(image).save(folder / label / name, compress_level=1)


def random_code(rng: Generator) -> tuple[int, ...]:
    """A sorted code of 3 to 6 regions, most often 5, with 1 to 6 blobs in each."""
    regions = rng.choice([3, 4, 5, 6], p=[0.15, 0.2, 0.55, 0.1])
    return tuple(sorted(np.minimum(rng.geometric(0.45, regions), 6).tolist()))


def picture(
    rng: Generator,
    code: Sequence[int],
    *,
    flaw: Flaw | None = None,
    size: int = 256,
    copies: int | None = None,
) -> np.ndarray:
    """A decorated picture of `code`, or of a near miss with a `flaw`: uint8 (size, size, 3), RGB.

    It holds 1 to 4 `copies` of the code, each drawn anew. By default, some pictures with room for
    several get several.
    """
    if copies is None:
        copies = int(rng.integers(2, 5)) if rng.random() < 0.25 and size >= 2 * SMALLEST_MOTIF else 1
    if not 1 <= copies <= 4:
        raise ValueError(f"a picture holds 1 to 4 copies, but got {copies}")
    style = Style.random(rng)
    ink = np.zeros((size, size), np.uint8)
    for top, left, side in _places(rng, size, copies):
        mask = cv2.GaussianBlur(motif(rng, code, style, flaw), (3, 3), 0)
        method = cv2.INTER_AREA if side < len(mask) else cv2.INTER_LINEAR
        ink[top : top + side, left : left + side] = cv2.resize(mask, (side, side), interpolation=method)
    return _printed(rng, np.maximum(ink, _decoration(rng, ink)))


def _places(rng: Generator, size: int, copies: int) -> list[tuple[int, int, int]]:
    """Return the (top, left, side) of each motif. One may lie anywhere, and several get a quadrant each."""
    across = 1 if copies == 1 else 2
    room = size // across
    smallest = min(max(room * 2 // 3, SMALLEST_MOTIF), room)
    places = []
    for quadrant in rng.permutation(across**2)[:copies]:
        side = int(rng.integers(smallest, room + 1))
        top, left = room * np.array(divmod(quadrant, across)) + rng.integers(0, room - side + 1, 2)
        places.append((int(top), int(left), side))
    return places


def _decoration(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """Scatter solid shapes and dashes around the motifs. They touch nothing and enclose nothing."""
    size = len(ink)
    gap = size / 50
    contours, _ = cv2.findContours((ink > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    free = np.ones_like(ink)
    for contour in contours:
        cv2.fillConvexPoly(free, cv2.convexHull(contour), (0,))
    space = cv2.distanceTransform(free, cv2.DIST_L2, 5)

    shape, squash = outline(rng), rng.choice([0.3, 1])
    shape = shape.real + 1j * squash * shape.imag
    doubled = np.zeros((2 * size, 2 * size), np.uint8)
    placed: list[tuple[complex, float]] = []
    for x, y in rng.integers(0, size, (rng.choice([0, 15, 50, 120]), 2)):
        centre, radius = complex(x, y), size * rng.uniform(0.015, 0.055)
        nearest = min([space[y, x], *(abs(centre - other) - reach for other, reach in placed)])
        if nearest > radius + gap:
            placed.append((centre, radius))
            fill(doubled, 2 * (centre + radius * shape * heading(rng)), 255)
    return cv2.resize(doubled, (size, size), interpolation=cv2.INTER_AREA)


def _printed(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """Colour the ink, dark on light or light on dark, and light it slightly unevenly."""
    dark, light = _colour(rng, rng.uniform(10, 80)), _colour(rng, rng.uniform(180, 245))
    pen, paper = (dark, light) if rng.random() < 0.7 else (light, dark)
    lighting = 1 + rng.uniform(0, 0.1) * smooth_field(rng, len(ink), knots=2)
    image = (paper + ink[..., None] / 255 * (pen - paper)) * lighting[..., None]
    return image.round().clip(0, 255).astype(np.uint8)


def _colour(rng: Generator, grey: float) -> np.ndarray:
    tint = rng.normal(0, 25, 3)
    return np.clip(grey + tint - tint @ LUMA, 0, 255)
