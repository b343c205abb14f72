"""Small inputs for tests: coloured pictures, settings, and Predictions that are written out by hand."""

import numpy as np
from PIL import Image

from eyechart.core.predictions import Predictions, Ranking

# Of one brightness, so that the classes differ in hue alone.
HUES = {"red": (170, 110, 110), "green": (100, 147, 100), "blue": (120, 120, 190)}
QUICK = {"size": 24, "modes": [], "relations": []}


def hues(count=9, seed=0, names=tuple(HUES)):
    """Images and their labels."""
    rng, labels = np.random.default_rng(seed), np.repeat(names, count)
    return [(HUES[name] + rng.normal(0, 12, (40, 40, 1))).astype(np.uint8) for name in labels], labels


def cloudy(shape, seed=0, grain=0):
    """A generated picture with structure at every scale."""
    rng, (height, width, *channels) = np.random.default_rng(seed), shape
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(height), np.fft.fftfreq(width), indexing="ij"))
    spectrum = np.fft.fft2(rng.normal(size=(height, width))) / (frequency + 0.01) ** 1.3
    plane = np.fft.ifft2(spectrum).real
    plane = 128 + 40 * plane / plane.std()
    image = np.dstack([plane, 0.8 * plane + 20, 255 - plane]) if channels else plane
    return (image + rng.normal(0, grain, shape)).round().clip(0, 255).astype(np.uint8)


def write_hues(folder, count=9, seed=0):
    for index, (image, name) in enumerate(zip(*hues(count, seed), strict=True)):
        (folder / name).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / name / f"{index % count}.png")
    return folder


def means(images):
    """Scores for blue, green and red, which is the order in which their names sort."""
    return images.mean(axis=(1, 2))[:, ::-1]


def predictions(votes, names, cross_validated=False):
    """From votes (repeats, images, levels, views)."""
    ranking = Ranking.blank(np.shape(votes), names)
    ranking.votes[:] = votes
    return Predictions(ranking, cross_validated)


def clean_accuracy(result):
    return result.tables["model_levels"]["accuracy"].iloc[0]
