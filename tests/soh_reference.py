"""`soh` in plain NumPy, an image at a time, as the compiled version must compute it."""

import numpy as np

SMOOTH = [1, 4, 6, 4, 1]
DIFFERENCE = [-1, -2, 0, 2, 1]


def soh(images):
    return np.array([[value for counts in histograms(image) for value in shape(counts)] for image in images])


def histograms(image):
    dx = correlate(correlate(image.astype(float), SMOOTH).T, DIFFERENCE).T
    dy = correlate(correlate(image.astype(float), DIFFERENCE).T, SMOOTH).T
    magnitude = np.round(np.hypot(dx, dy)).ravel()
    bins = np.round(np.degrees(np.arctan2(dy, dx)) / 5).astype(int).ravel() % 72
    edges = (magnitude > 0) & (magnitude >= magnitude.max() / 4)
    return np.bincount(bins, magnitude, 72), np.bincount(bins[edges], minlength=72)


def correlate(image, kernel):
    rows = len(image) - len(kernel) + 1
    return sum(weight * image[i : i + rows] for i, weight in enumerate(kernel))


def shape(counts):
    uniform = np.full(72, 1 / 72)
    shares = counts / counts.sum() if counts.any() else uniform
    smoothed = np.convolve(np.pad(shares, 1, mode="wrap"), [0.25, 0.5, 0.25], mode="valid")
    drift = np.cumsum(shares) - np.cumsum(uniform)
    return [
        procrustes(72 * shares[:36], 72 * shares[36:]),
        procrustes(2 * np.cumsum(shares[:36]), 2 * np.cumsum(shares[36:])),
        chi_square(shares[:36], shares[36:]),
        chi_square(smoothed[:36], smoothed[36:]),
        np.abs(np.diff(shares, append=shares[0])).sum(),
        chi_square(shares, smoothed),
        chi_square(shares, uniform),
        drift.std(),
        drift.max() - drift.min(),
        shares.max() - 1 / 72,
    ]


def procrustes(first, second):
    a, b = standardised(first), standardised(second)
    u, singular, vt = np.linalg.svd(a.T @ b)
    no_reflection = np.sign(np.linalg.det(u @ vt))
    return 1 - (singular[0] + no_reflection * singular[1]) ** 2


def standardised(curve):
    points = np.column_stack([np.linspace(0, 1, len(curve)), curve])
    points -= points.mean(axis=0)
    return points / np.linalg.norm(points)


def chi_square(first, second):
    used = first + second > 0
    return np.sum((first - second)[used] ** 2 / (first + second)[used])
