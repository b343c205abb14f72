"""Random ways to divide a drawing into cells.

A layout is a uint8 (SIDE, SIDE) map that numbers the cells from 1 and is 0 around them.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

SIDE = 384
CENTRE = complex(SIDE / 2, SIDE / 2)
RADIUS = 0.43 * SIDE  # This leaves room for the stroke and the wobble.

Layout = Callable[[Generator, int], np.ndarray]


def outline(rng: Generator) -> np.ndarray:
    """Return a polygon, a lobed shape or a pebble that just fits the unit circle, as complex points."""
    angles = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    match rng.choice(["polygon", "lobes", "pebble"]):
        case "polygon":
            points = np.exp(2j * np.pi * np.linspace(0, 1, rng.integers(4, 9), endpoint=False))
        case "lobes":
            points = (1 + rng.uniform(0.06, 0.2) * np.cos(rng.integers(3, 9) * angles)) * np.exp(1j * angles)
        case _:
            waves = sum(rng.uniform(0, 0.3) / k * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 4))
            points = (1 + waves) * np.exp(1j * angles)
    return points / np.abs(points).max() * heading(rng)


def heading(rng: Generator) -> complex:
    """Return a random direction, as a complex number of length 1."""
    return complex(np.exp(2j * np.pi * rng.random()))


def fill(image: np.ndarray, points: np.ndarray, value: int) -> np.ndarray:
    """Paint a polygon of complex points on the image, and return the image."""
    corners = np.column_stack([points.real, points.imag]).round().astype(np.int32)
    return cv2.fillPoly(image, [corners], (value,))


def smooth_field(rng: Generator, side: int = SIDE, knots: int = 4) -> np.ndarray:
    """Return a smooth random field between about -1 and 1, as float32 (side, side)."""
    heights = rng.uniform(-1, 1, (knots, knots)).astype(np.float32)
    return cv2.resize(heights, (side, side), interpolation=cv2.INTER_CUBIC)


def wobbled(rng: Generator, layout: np.ndarray, pixels: float) -> np.ndarray:
    """Distort the layout as an unsteady hand would."""
    rows, columns = np.indices(layout.shape, np.float32)
    rows += pixels * smooth_field(rng, knots=7)
    columns += pixels * smooth_field(rng, knots=7)
    return cv2.remap(layout, columns, rows, cv2.INTER_NEAREST)


def mosaic(rng: Generator, cells: int) -> np.ndarray:
    """Break one shape into the Voronoi cells of evenly spread seeds."""
    body = _body(rng)
    samples = rng.choice(np.argwhere(body[::4, ::4]) * 4, 200)
    seeds = [samples[0]]
    while len(seeds) < cells:
        tried = rng.choice(samples, 6)
        seeds.append(tried[np.linalg.norm(tried[:, None] - seeds, axis=2).min(axis=1).argmax()])
    elsewhere = np.ones_like(body)
    elsewhere[tuple(np.transpose(seeds))] = 0
    _, nearest = cv2.distanceTransformWithLabels(elsewhere, cv2.DIST_L2, 5)
    return nearest.astype(np.uint8) * body


def bricks(rng: Generator, cells: int) -> np.ndarray:
    """Start with one shape, and cut its largest cell across until there are enough cells."""
    layout = _body(rng)
    places = np.indices(layout.shape, np.float32)
    turn = heading(rng) if rng.random() < 0.5 else 1 + 0j
    axes = [np.asarray(places[0] * axis.real + places[1] * axis.imag) for axis in (turn, 1j * turn)]
    for cell in range(2, cells + 1):
        largest = layout == 1 + np.bincount(layout[::4, ::4].ravel())[1:].argmax()
        along = max(axes, key=lambda axis: np.ptp(axis[largest]))
        layout[largest & (along > along[largest].mean() + rng.uniform(-15, 15))] = cell
    return layout


def flower(rng: Generator, cells: int) -> np.ndarray:
    """Arrange the cells as petals around a central one."""
    layout = _blank()
    petal, turn = outline(rng), heading(rng)
    for cell in range(1, cells):
        size = rng.uniform(0.38, 0.5)
        direction = turn * np.exp(2j * np.pi * cell / (cells - 1))
        fill(layout, CENTRE + RADIUS * direction * (1 - size + size * petal), cell)
    return fill(layout, CENTRE + RADIUS * rng.uniform(0.3, 0.42) * outline(rng), cells)


def heap(rng: Generator, cells: int) -> np.ndarray:
    """Overlap different shapes, so that each is partly covered by the later ones."""
    layout = _blank()
    turn = heading(rng)
    for cell in range(1, cells + 1):
        size = rng.uniform(0.42, 0.6)
        direction = turn * np.exp(2j * np.pi * (cell + rng.uniform(-0.2, 0.2)) / cells)
        fill(layout, CENTRE + RADIUS * ((1 - size) * direction + size * outline(rng)), cell)
    return layout


def _blank() -> np.ndarray:
    return np.zeros((SIDE, SIDE), np.uint8)


def _body(rng: Generator) -> np.ndarray:
    return fill(_blank(), CENTRE + RADIUS * outline(rng), 1)


LAYOUTS: tuple[Layout, ...] = (mosaic, bricks, flower, heap)
