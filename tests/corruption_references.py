"""ImageNet-C's corruptions the plain, slow way: floats from 0 to 1, with SciPy, scikit-image and Pillow.

The random ones draw from `rng` as the product does, so that the same seed gives the same picture.
"""

import io

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage import color, transform


def per_channel(function, image):
    return (
        function(image)
        if image.ndim == 2
        else np.dstack([function(each) for each in np.moveaxis(image, 2, 0)])
    )


def with_layer(image, layer):
    return layer[..., None] if image.ndim == 3 else layer


def eight_bits(image):
    return (255 * image.clip(0, 1) + 1e-6).astype(np.uint8)


def gaussian_noise(x, s, rng):
    return x + rng.normal(0, (0.08, 0.12, 0.18, 0.26, 0.38)[s], x.shape)


def shot_noise(x, s, rng):
    photons = (60, 25, 12, 5, 3)[s]
    return rng.poisson(x * photons) / photons


def impulse_noise(x, s, rng):
    return np.where(rng.random(x.shape) < (0.03, 0.06, 0.09, 0.17, 0.27)[s], rng.integers(2, size=x.shape), x)


def defocus_blur(x, s, rng):
    radius, edge = ((3, 0.1), (4, 0.5), (6, 0.5), (8, 0.5), (10, 0.5))[s]
    grid = np.arange(-max(radius, 8), max(radius, 8) + 1)
    disc = 1.0 * (grid**2 + grid[:, None] ** 2 <= radius**2)
    kernel = ndimage.gaussian_filter(disc / disc.sum(), edge, mode="mirror", radius=1 + (radius > 8))
    return per_channel(lambda plane: ndimage.correlate(plane, kernel, mode="mirror"), x)


def glass_blur(x, s, rng):
    sigma, reach, passes = ((0.7, 1, 2), (0.9, 2, 1), (1, 2, 3), (1.1, 3, 2), (1.5, 4, 2))[s]
    x = eight_bits(ndimage.gaussian_filter(x, sigma, mode="nearest", axes=(0, 1)))
    for offsets in rng.integers(-reach, reach, (passes, *x.shape[:2], 2), np.int16):
        for row in range(x.shape[0] - reach, reach, -1):
            for column in range(x.shape[1] - reach, reach, -1):
                x[row, column] = x[tuple(offsets[row, column] + (row, column))]
    return ndimage.gaussian_filter(x / 255, sigma, mode="nearest", axes=(0, 1))


def streaks(x, radius, sigma, degrees):
    taps, angle = np.arange(2 * radius + 1), np.radians(degrees)
    shifts = [(-round(tap * np.sin(angle)), -round(tap * np.cos(angle)), 0)[: x.ndim] for tap in taps]
    copies = [ndimage.shift(x, shift, order=0, mode="nearest") for shift in shifts]
    return np.average(copies, axis=0, weights=np.exp(-(taps**2) / (2 * sigma**2)))


def motion_blur(x, s, rng):
    return streaks(x, *((10, 3), (15, 5), (15, 8), (15, 12), (20, 15))[s], rng.uniform(-45, 45))


def middle(x, shape):
    top, left = (np.array(x.shape[:2]) - shape) // 2
    return x[top : top + shape[0], left : left + shape[1]]


def zoom(plane, factor):
    kept = middle(plane, np.ceil(np.array(plane.shape) / factor).astype(int))
    return middle(ndimage.zoom(kept, factor, order=1, mode="nearest"), plane.shape)


def zoom_blur(x, s, rng):
    factors = np.arange(1, (1.11, 1.16, 1.21, 1.26, 1.31)[s], (0.01, 0.01, 0.02, 0.02, 0.03)[s])
    return per_channel(
        lambda plane: np.mean([plane, *(zoom(plane, factor) for factor in factors)], axis=0), x
    )


def snow(x, s, rng):
    mean, factor, threshold = (
        (0.1, 3, 0.5),
        (0.2, 2, 0.5),
        (0.55, 4, 0.9),
        (0.55, 4.5, 0.85),
        (0.55, 2.5, 0.85),
    )[s]
    radius, sigma, blend = ((10, 4, 0.8), (12, 4, 0.7), (12, 8, 0.7), (12, 8, 0.65), (12, 12, 0.55))[s]
    flakes = zoom(mean + 0.3 * rng.standard_normal(x.shape[:2], np.float32).astype(float), factor)
    flakes[flakes < threshold] = 0
    flakes = streaks(eight_bits(flakes) / 255, radius, sigma, rng.uniform(-135, -45))
    grey = x @ (0.299, 0.587, 0.114) if x.ndim == 3 else x
    whitened = blend * x + (1 - blend) * np.maximum(x, with_layer(x, 1.5 * grey + 0.5))
    return whitened + with_layer(x, flakes + np.rot90(flakes, 2))


def frost(x, s, rng, photographs):
    own, frozen = ((1, 0.4), (0.8, 0.6), (0.7, 0.7), (0.65, 0.7), (0.6, 0.75))[s]
    photograph = photographs[rng.integers(5)] / 255
    top, left = rng.integers(np.subtract(photograph.shape[:2], x.shape[:2]))
    layer = photograph[top : top + x.shape[0], left : left + x.shape[1]]
    return own * x + frozen * (layer if x.ndim == 3 else layer @ (0.299, 0.587, 0.114))


def fog(x, s, rng):
    strength, decay = ((1.5, 2), (2, 2), (2.5, 1.7), (2.5, 1.5), (3, 1.4))[s]
    side = 2 ** int(np.ceil(np.log2(max(x.shape[:2]))))
    noise, heights = rng.random((side, side), np.float32) - 0.5, {(0, 0): 0.0}
    for depth, half in enumerate(2 ** np.arange(int(np.log2(side)))[::-1]):
        points = [
            each for each in np.ndindex(side, side) if each not in heights and not np.mod(each, half).any()
        ]
        for point in sorted(
            points, key=lambda each: -np.mod(each, 2 * half).sum()
        ):  # Squares, then diamonds.
            square = np.mod(point, 2 * half).all()
            steps = [(-1, -1), (-1, 1), (1, -1), (1, 1)] if square else [(-1, 0), (1, 0), (0, -1), (0, 1)]
            around = [heights[tuple((point + half * np.array(step)) % side)] for step in steps]
            heights[point] = np.mean(around) + noise[point] / decay ** (2 * depth)
    landscape = np.reshape([heights[point] for point in np.ndindex(side, side)], (side, side))
    haze = ((landscape - landscape.min()) / np.ptp(landscape))[: x.shape[0], : x.shape[1]]
    return (x + strength * with_layer(x, haze)) * x.max() / (x.max() + strength)


def brightness(x, s, rng):
    if x.ndim == 2:
        return x + 0.1 * (s + 1)
    return color.hsv2rgb((color.rgb2hsv(x) + np.array([0, 0, 0.1 * (s + 1)])).clip(0, 1))


def contrast(x, s, rng):
    return x.mean(axis=(0, 1)) + (0.4, 0.3, 0.2, 0.1, 0.05)[s] * (x - x.mean(axis=(0, 1)))


def elastic_transform(x, s, rng):
    sizes = ((2, 0.7, 0.1), (2, 0.08, 0.2), (0.05, 0.01, 0.02), (0.07, 0.01, 0.02), (0.12, 0.01, 0.02))[s]
    side = min(x.shape[:2])
    gain, sigma, shift = (size * 244 * side / 224 for size in sizes)
    points = np.array(x.shape[1::-1]) // 2 + side // 3 * np.array([[1, 1], [1, -1], [-1, -1]])
    back = transform.estimate_transform("affine", points + rng.uniform(-shift, shift, (3, 2)), points)
    x = transform.warp(x, back, order=1, mode="reflect")
    fields = 2 * rng.random((2, *x.shape[:2]), np.float32) - 1
    across, down = (gain * ndimage.gaussian_filter(field, sigma, truncate=3) for field in fields)
    places = np.indices(x.shape[:2]) + np.stack([down, across])
    return per_channel(lambda plane: ndimage.map_coordinates(plane, places, order=1, mode="reflect"), x)


def pixelate(x, s, rng):
    picture = Image.fromarray(eight_bits(x))
    small = picture.resize(
        [int(side * (0.6, 0.5, 0.4, 0.3, 0.25)[s]) for side in picture.size], Image.Resampling.BOX
    )
    return np.asarray(small.resize(picture.size, Image.Resampling.BOX)) / 255


def saved(image, quality):
    Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def jpeg_compression(x, s, rng):
    return saved(eight_bits(x), (25, 18, 15, 10, 7)[s]) / 255
