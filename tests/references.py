"""The features and measures written plainly, one image at a time, to test and time the fast ones against."""

import numpy as np
from scipy import ndimage

RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
SIGMAS = [2.1214 * np.sqrt(2) ** k for k in np.arange(-4, 8.25, 0.25)]


def interior(array, margin=1):
    return array[margin:-margin, margin:-margin]


def shares(counts):
    return counts / counts.sum() if counts.any() else counts.astype(float)


def lbp(image):
    bits = [interior(np.roll(image, (-dy, -dx), axis=(0, 1)) >= image) for dy, dx in RING]
    codes = sum(bit * 2**place for place, bit in enumerate(bits))
    counts = np.bincount(codes.ravel(), minlength=256)
    words = [f"{code:08b}" for code in range(256)]
    uniform = np.array([sum(word[i] != word[i - 1] for i in range(8)) <= 2 for word in words])
    return shares(np.append(counts[uniform], counts[~uniform].sum()))


def hog(image):
    dy, dx = (interior(derivative) for derivative in np.gradient(image.astype(float)))
    degrees = np.degrees(np.arctan2(dy, dx)) % 180
    return shares(np.histogram(degrees, bins=9, range=(0, 180), weights=np.hypot(dx, dy))[0])


def ecm(image):
    kernels = np.zeros((8, 3, 3))
    for direction, kernel in enumerate(kernels):
        for (dy, dx), weight in zip(RING, np.roll([-1, 0, 1, 2, 1, 0, -1, -2], direction), strict=True):
            kernel[1 + dy, 1 + dx] = weight
    responses = np.array([interior(ndimage.correlate(image.astype(float), kernel)) for kernel in kernels])
    direction, strength = responses.argmax(axis=0), responses.max(axis=0)
    edge = (strength >= 0.25 * strength.max()) & (strength > 0)
    both = edge[:-1, :-1] & edge[1:, 1:]
    return shares(np.bincount(8 * direction[:-1, :-1][both] + direction[1:, 1:][both], minlength=64))


def fra(image):
    grey = image.astype(float)
    dy, dx = np.gradient(grey)
    measures = [grey, (2 * dx) ** 2 + (2 * dy) ** 2, ndimage.laplace(grey) ** 2]
    windows = [1, 3, 5]
    spectrum = []
    for measure, level_width in zip(measures, [0.02, 0.2, 0.2], strict=True):
        masses = [interior(ndimage.correlate(measure + 1, np.ones((side, side))), 3) for side in windows]
        slopes = np.polyfit(np.log(windows), np.log(masses).reshape(len(windows), -1), 1)[0]
        levels = np.digitize(slopes, 2 + level_width * np.arange(-12.5, 12.5)).reshape(masses[0].shape)
        spectrum += [box_counting_dimension(levels == level) for level in range(26)]
    return np.array(spectrum)


def box_counting_dimension(points):
    sides = [side for side in (1, 2, 4, 8) if side <= min(points.shape)]
    height, width = (length - length % sides[-1] for length in points.shape)
    points = points[:height, :width]
    if len(sides) < 2 or not points.any():
        return 0.0
    counts = [points.reshape(height // side, side, -1, side).any(axis=(1, 3)).sum() for side in sides]
    return -np.polyfit(np.log(sides), np.log(counts), 1)[0]


def blur(image):
    length = height = 0
    for row in image.tolist():
        start = 0
        for x in range(1, len(row)):
            slope = np.sign(row[x] - row[x - 1])
            if x == len(row) - 1 or np.sign(row[x + 1] - row[x]) != slope:
                if slope:
                    length += x - start
                    height += abs(row[x] - row[start])
                start = x
    return length / height if height else 1.0


def noise(image):
    grey = image.astype(float)
    return interior(np.abs(grey - ndimage.gaussian_filter(grey, sigma=1, radius=1))).mean()


def strongest_scales(image):
    """Per pixel, by Fourier transforms of the mirrored image at full size and in double precision."""
    height, width = image.shape
    spectrum = np.fft.rfft2(np.pad(image.astype(float), [(0, height), (0, width)], mode="symmetric"))
    squared = (2 * np.pi) ** 2 * (np.fft.fftfreq(2 * height)[:, None] ** 2 + np.fft.rfftfreq(2 * width) ** 2)
    gains = (sigma**2 * squared * np.exp(-(sigma**2) * squared / 2) for sigma in SIGMAS)
    return np.argmax([np.abs(np.fft.irfft2(spectrum * gain)[:height, :width]) for gain in gains], axis=0)


def scale(image):
    return strongest_scales(image).mean()


def scale_with_scipy(image):
    """SciPy's truncated kernels do not quite sum to zero, so the image's mean is removed first."""
    grey = image - image.mean()
    responses = [sigma**2 * np.abs(ndimage.gaussian_laplace(grey, sigma)) for sigma in SIGMAS]
    return np.argmax(responses, axis=0).mean()
