"""Rotation-invariant statistics of one scale, from its derivatives.

A *jet* is what `gaussian_derivatives.derivatives` returns. Its first two rows are the gradient, whose length
is the *slope*. The last two are the part of the curvature that has a direction, whose length is the *saddle*.
A rotation turns the gradient by its angle, and that pair by twice the angle.
"""

from typing import Any

import numpy as np

from eyechart.core.jit import compiled
from eyechart.features.batches import Values
from eyechart.features.gaussian_derivatives import Floats

FLOOR = np.float32(0.02)  # Grey levels added to each divisor, so that flat parts count as no structure.
ZERO, HALF, TWO = np.float32(0), np.float32(0.5), np.float32(2)
ROOT_HALF = np.sqrt(HALF)
ENERGIES, SHAPES = 5, 59

# These name the rows of `responses`.
GREY, LAPLACIAN, CONTRAST, SLOPE, SADDLE, ABS_LAPLACIAN, ABS_CONTRAST, FAR_SLOPE, FAR_SADDLE = range(9)
# Pairing a signed row with a size tells, say, bright ridges on smooth ground from dark cracks in it.
CORRELATED = np.array(
    [(signed, size) for signed in (GREY, LAPLACIAN, CONTRAST) for size in range(SLOPE, FAR_SADDLE + 1)]
    + [(GREY, LAPLACIAN), (GREY, CONTRAST), (SLOPE, SADDLE), (SLOPE, FAR_SLOPE), (SADDLE, FAR_SADDLE)]
)

# These options let a loop with sums and divisions run on several pixels at once.
vectorised: Any = compiled(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")


@compiled
def summary(plane: Floats, rows: Floats, jet: Floats, coarse: Floats, pools: tuple[Floats, Floats]) -> Values:
    """The energies of one scale, then its shapes. Roots and logarithms even out their spread.

    `rows` are the plane's `responses`, and `pools` its `orientations` averaged over two distances. Both
    are overwritten.
    """
    means, covariance = _moments(rows)
    sizes = means + FLOOR
    values = [np.log(np.sqrt(covariance[GREY, GREY]) + FLOOR)]
    for row in SLOPE, SADDLE, ABS_LAPLACIAN, ABS_CONTRAST:
        values.append(np.log(sizes[row]))

    for row in SLOPE, SADDLE, ABS_LAPLACIAN, ABS_CONTRAST:
        values.append(_unevenness(covariance, row, sizes[row]))
    for pair in range(len(CORRELATED)):
        values.append(_correlation(covariance, CORRELATED[pair, 0], CORRELATED[pair, 1]))
    for share in _structure_types(jet):
        values.append(np.sqrt(share))
    for agreement in _persistence(jet, coarse):
        values.append(agreement)
    for harmonic in _ring_harmonics(plane):
        values.append(np.log((harmonic + FLOOR) / sizes[SLOPE]))
    steep, curved, triple = _side_light(jet)
    for share in steep / sizes[SLOPE] ** 2, curved / sizes[ABS_LAPLACIAN], triple / sizes[SLOPE]:
        values.append(np.sqrt(share))

    # What is left of each vector after averaging says how well it lines up over that distance.
    unpooled = sizes[SLOPE], sizes[SLOPE], sizes[SADDLE]
    for pool in pools:
        means, spread = _moments(_lengths(pool))
        for vector in range(3):
            values.append(means[vector] / unpooled[vector])
        values.append(_unevenness(spread, 3, sizes[SLOPE]))
        values.append(_unevenness(spread, 4, sizes[SADDLE]))
        values.append(_correlation(spread, 3, 4))
    overall = _moments(pools[1])[0]
    for vector in range(2):
        values.append(np.sqrt(np.hypot(overall[2 * vector], overall[2 * vector + 1]) / unpooled[vector]))
    return np.array(values)


@compiled
def _unevenness(covariance: Values, row: int, mean: float) -> float:
    return np.log((np.sqrt(covariance[row, row]) + FLOOR) / mean)


@compiled
def _correlation(covariance: Values, first: int, second: int) -> float:
    deviations = (np.sqrt(covariance[first, first]) + FLOOR) * (np.sqrt(covariance[second, second]) + FLOOR)
    return covariance[first, second] / deviations


@vectorised
def _length(x: float, y: float) -> float:
    return np.sqrt(x * x + y * y)


@vectorised
def _doubled(x: float, y: float) -> tuple[float, float]:
    """The vector of the same length at twice the angle."""
    shrink = np.float32(1) / (_length(x, y) + FLOOR)
    return (x * x - y * y) * shrink, TWO * x * y * shrink


@vectorised
def responses(grey: Floats, surround: Floats, jet: Floats, coarse: Floats) -> Floats:
    """Return nine rows of responses per pixel, in the order of the constants `GREY` to `FAR_SADDLE`."""
    rows = np.empty((9, len(grey)), np.float32)
    for i in range(len(grey)):
        rows[0, i], rows[2, i], rows[6, i] = grey[i], grey[i] - surround[i], abs(grey[i] - surround[i])
    for i in range(len(grey)):
        rows[1, i], rows[5, i] = jet[2, i], abs(jet[2, i])
    for i in range(len(grey)):
        rows[3, i], rows[4, i] = _length(jet[0, i], jet[1, i]), _length(jet[3, i], jet[4, i])
    for i in range(len(grey)):
        rows[7, i], rows[8, i] = _length(coarse[0, i], coarse[1, i]), _length(coarse[3, i], coarse[4, i])
    return rows


@vectorised
def _moments(rows: Floats) -> tuple[Values, Values]:
    """The means and the covariance matrix of the rows, which are centred in place."""
    count, size = rows.shape
    means, covariance = np.empty(count), np.empty((count, count))
    for row in range(count):
        total = ZERO
        for i in range(size):
            total += rows[row, i]
        means[row] = mean = total / np.float32(size)
        for i in range(size):
            rows[row, i] -= mean
        for other in range(row + 1):
            total = ZERO
            for i in range(size):
                total += rows[row, i] * rows[other, i]
            covariance[row, other] = covariance[other, row] = total / size
    return means, covariance


@vectorised
def _structure_types(jet: Floats) -> tuple[float, ...]:
    """Return the mean membership of six types: slope, dark and bright blob, dark and bright line, and saddle.

    These are the basic image features of Crosier and Griffin (2010). A pixel belongs to each type that comes
    near its strongest, so that no value jumps where two types tie.
    """
    edge = dark_blob = bright_blob = dark_line = bright_line = pass_ = ZERO
    n = jet.shape[1]
    for i in range(n):
        slope = TWO * _length(jet[0, i], jet[1, i])
        laplacian = jet[2, i]
        saddle = _length(jet[3, i], jet[4, i])
        dark, bright = ROOT_HALF * (saddle + laplacian), ROOT_HALF * (saddle - laplacian)
        strongest = max(max(slope, abs(laplacian)), max(saddle, max(dark, bright)))
        near, scale = np.float32(0.8) * strongest, np.float32(5) / (strongest + FLOOR)
        edge += scale * max(slope - near, ZERO)
        dark_blob += scale * max(laplacian - near, ZERO)
        bright_blob += scale * max(-laplacian - near, ZERO)
        dark_line += scale * max(dark - near, ZERO)
        bright_line += scale * max(bright - near, ZERO)
        pass_ += scale * max(saddle - near, ZERO)
    return edge / n, dark_blob / n, bright_blob / n, dark_line / n, bright_line / n, pass_ / n


@vectorised
def _persistence(jet: Floats, coarse: Floats) -> tuple[float, ...]:
    """Return how well the gradients, their axes and the saddles agree with those of the coarser scale.

    The fourth value is the agreement of the saddle with the coarser gradient.
    """
    gradients = axes = saddles = crossed = ZERO
    size = jet.shape[1]
    for i in range(size):
        x, y, a, b = jet[0, i], jet[1, i], jet[3, i], jet[4, i]
        far_x, far_y, far_a, far_b = coarse[0, i], coarse[1, i], coarse[3, i], coarse[4, i]
        far_slope, saddle = _length(far_x, far_y) + FLOOR, _length(a, b) + FLOOR
        cosine = (x * far_x + y * far_y) / ((_length(x, y) + FLOOR) * far_slope)
        gradients += cosine
        axes += cosine * cosine
        saddles += (a * far_a + b * far_b) / (saddle * (_length(far_a, far_b) + FLOOR))
        crossed += (a * (far_x * far_x - far_y * far_y) + TWO * b * far_x * far_y) / (saddle * far_slope**2)
    return gradients / size, axes / size, saddles / size, crossed / size


@vectorised
def _side_light(jet: Floats) -> tuple[float, ...]:
    """Return the lengths of three means that a half turn negates, and which reveal light from one side."""
    steep_x = steep_y = curved_x = curved_y = triple_x = triple_y = ZERO
    size = jet.shape[1]
    for i in range(size):
        x, y = jet[0, i], jet[1, i]
        slope = _length(x, y)
        scale = np.float32(1) / (slope + FLOOR)
        u, v = x * scale, y * scale
        steep_x += slope * x
        steep_y += slope * y
        curved_x += jet[2, i] * u
        curved_y += jet[2, i] * v
        triple_x += x * (u * u - v * v) - y * TWO * u * v
        triple_y += y * (u * u - v * v) + x * TWO * u * v
    return (
        _length(steep_x, steep_y) / size,
        _length(curved_x, curved_y) / size,
        _length(triple_x, triple_y) / size,
    )


@vectorised
def orientations(jet: Floats) -> Floats:
    """Return eight rows, which hold three vectors, the slope and the saddle.

    The vectors are the gradient at twice and at four times its angle, and the saddle's.
    """
    rows = np.empty((8, jet.shape[1]), np.float32)
    for i in range(jet.shape[1]):
        rows[0, i], rows[1, i] = _doubled(jet[0, i], jet[1, i])
        rows[6, i] = _length(jet[0, i], jet[1, i])
    for i in range(jet.shape[1]):
        rows[2, i], rows[3, i] = _doubled(rows[0, i], rows[1, i])
    for i in range(jet.shape[1]):
        rows[4, i], rows[5, i], rows[7, i] = jet[3, i], jet[4, i], _length(jet[3, i], jet[4, i])
    return rows


@vectorised
def _lengths(pooled: Floats) -> Floats:
    """Reduce pooled `orientations` to the lengths of the three vectors, the slope and the saddle."""
    rows = np.empty((5, pooled.shape[1]), np.float32)
    for row in range(5):
        for i in range(pooled.shape[1]):
            rows[row, i] = (
                _length(pooled[2 * row, i], pooled[2 * row + 1, i]) if row < 3 else pooled[row + 3, i]
            )
    return rows


@vectorised
def _ring_harmonics(plane: Floats) -> tuple[float, ...]:
    """Return the mean size of harmonics 0 to 4 of eight samples on a circle of radius 2.

    The centre is subtracted from the samples.
    """
    height, width = plane.shape[0] - 4, plane.shape[1] - 4
    near, between, far = np.float32((2 - 2**0.5) ** 2), np.float32(3 * 2**0.5 - 4), np.float32(3 - 8**0.5)
    h0 = h1 = h2 = h3 = h4 = ZERO
    for y in range(height):
        a, b, c, d, e = plane[y], plane[y + 1], plane[y + 2], plane[y + 3], plane[y + 4]
        for x in range(width):
            north, west, east, south = a[x + 2], c[x], c[x + 4], e[x + 2]
            nw = near * b[x + 1] + between * (a[x + 1] + b[x]) + far * a[x]
            ne = near * b[x + 3] + between * (a[x + 3] + b[x + 4]) + far * a[x + 4]
            sw = near * d[x + 1] + between * (e[x + 1] + d[x]) + far * e[x]
            se = near * d[x + 3] + between * (e[x + 3] + d[x + 4]) + far * e[x + 4]
            across, down = ROOT_HALF * (se - nw + ne - sw), ROOT_HALF * (se - nw - ne + sw)
            h0 += abs(north + west + east + south + nw + ne + sw + se - np.float32(8) * c[x + 2])
            h1 += _length(east - west + across, south - north + down)
            h2 += _length(east + west - north - south, se + nw - ne - sw)
            h3 += _length(east - west - across, south - north - down)
            h4 += abs(north + west + east + south - nw - ne - sw - se)
    size = 8 * height * width
    return h0 / size, h1 / size, h2 / size, h3 / size, h4 / size
