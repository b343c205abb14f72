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


def colour(image):
    windows = np.lib.stride_tricks.sliding_window_view(image.astype(float), (4, 4), axis=(0, 1))
    rgb = windows[::2, ::2].mean(axis=(-1, -2)).reshape(-1, 3)
    chroma = rgb @ np.exp(2j * np.pi * np.arange(3) / 3)
    channels = np.array([rgb.mean(axis=1), chroma.real, chroma.imag])
    median = np.median(channels, axis=1)
    tails = abs(np.quantile(channels, [0.001, 0.05, 0.95, 0.999], axis=1, method="nearest") - median).T
    hues = [(chroma / np.exp(1j * np.pi * k / 3)).real.clip(min=0).mean() for k in range(6)]
    stains = [np.mean(abs(chroma - complex(*median[1:])) > contrast) for contrast in (12, 24, 48)]
    spreads = np.r_[channels.std(axis=1), tails.ravel(), hues] / 255
    return np.r_[channels.mean(axis=1) / 255, np.sqrt(spreads), np.sqrt(stains)]


def scalespace(image):
    grey = image - image.mean()
    grids = zip([0.6, 1.1, 1.9, 3.2, 5.4], [1, 1.5, 2, 3, 4], strict=True)
    scales = np.array([one_scale(gaussian(grey, sigma, step, 5), sigma / step) for sigma, step in grids])
    overall = image.mean() / 255, np.log(image.mean() + 5), np.log(image.std() + 0.5)
    bands = [band[:, 5:].mean(axis=0) for band in np.split(scales, [1, 3])]
    return np.concatenate([overall, *scales[:, :5], *bands])


def gaussian(plane, sigma, step=1, least=1):
    for _ in range(2):
        samples = max(int(len(plane) / step), least)
        positions = (len(plane) - 1) / 2 + step * (np.arange(samples) - (samples - 1) / 2)
        distances = np.subtract.outer(positions, np.arange(-40, len(plane) + 40)) / sigma
        weights = np.where(abs(distances) <= 3.5, np.exp(-(distances**2) / 2), 0)
        plane = (weights @ np.pad(plane, [(40, 40), (0, 0)], mode="symmetric")).T / weights.sum(axis=1)
    return plane


def derivatives(plane, sigma):
    """The gradient, the Laplacian and the saddle, with vectors as complex numbers."""
    first, second = np.array([-1, 0, 1]) / 2, np.array([1, -2, 1])
    x, xx = np.outer([1, 4, 1], first) / 6, np.outer([1, 10, 1], second) / 12
    kernels = x, x.T, xx, xx.T, np.outer(first, first)
    lx, ly, lxx, lyy, lxy = (interior(ndimage.correlate(plane, kernel), 2) for kernel in kernels)
    return sigma * (lx + 1j * ly), sigma**2 * (lxx + lyy), sigma**2 * (lxx - lyy + 2j * lxy)


def one_scale(plane, sigma, floor=0.02):
    def unit(vectors):
        return vectors / (abs(vectors) + floor)

    def size(values):
        return abs(values).mean() + floor

    def unevenness(values, unpooled):
        return np.log((values.std() + floor) / size(unpooled))

    def correlation(a, b):
        return np.mean((a - a.mean()) * (b - b.mean())) / (a.std() + floor) / (b.std() + floor)

    gradient, laplacian, saddle = derivatives(plane, sigma)
    far_gradient, _, far_saddle = derivatives(gaussian(plane, 3**0.5 * sigma), 2 * sigma)
    grey, contrast = interior(plane, 2), interior(plane - gaussian(plane, 3), 2)
    sizes = np.abs([gradient, saddle, laplacian, contrast, far_gradient, far_saddle])
    values = [np.log(grey.std() + floor), *(np.log(size(each)) for each in sizes[:4])]

    values += [unevenness(each, each) for each in sizes[:4]]
    values += [correlation(signed, each) for signed in (grey, laplacian, contrast) for each in sizes]
    values += [correlation(grey, laplacian), correlation(grey, contrast)]
    values += [correlation(sizes[i], sizes[j]) for i, j in [(0, 1), (0, 4), (1, 5)]]

    lines = (sizes[1] + laplacian) / 2**0.5, (sizes[1] - laplacian) / 2**0.5
    types = np.array([2 * sizes[0], laplacian, -laplacian, *lines, sizes[1]])
    memberships = (types - 0.8 * types.max(axis=0)).clip(min=0) / 0.2 / (types.max(axis=0) + floor)
    values += list(np.sqrt(memberships.mean(axis=(1, 2))))

    cosine = np.real(unit(gradient) * unit(far_gradient).conj())
    values += [cosine.mean(), np.mean(cosine**2)]
    values += [np.mean(unit(saddle) * far.conj()).real for far in (unit(far_saddle), unit(far_gradient) ** 2)]

    circle = 2 * np.exp(2j * np.pi * np.arange(8) / 8)
    ring = np.array([interior(ndimage.shift(plane, (z.imag, z.real), order=1) - plane, 2) for z in circle])
    values += [np.log(size(harmonic) / size(gradient)) for harmonic in np.fft.rfft(ring, axis=0) / 8]

    doubled = gradient * unit(gradient)
    odd = gradient * sizes[0] / size(gradient) ** 2, laplacian * unit(gradient) / size(laplacian)
    values += [abs(each.mean()) ** 0.5 for each in (*odd, doubled * unit(gradient) / size(gradient))]

    pool = [doubled, doubled * unit(doubled), saddle, sizes[0], sizes[1]]
    for pooling in (1.6, 3), (1.25, 1.5):
        pool = [gaussian(each, *pooling) for each in pool]
        values += [abs(pool[i]).mean() / size(of) for i, of in enumerate([gradient, gradient, saddle])]
        values += [unevenness(pool[3], gradient), unevenness(pool[4], saddle), correlation(*pool[3:])]
    return values + [(abs(each.mean()) / size(gradient)) ** 0.5 for each in pool[:2]]
