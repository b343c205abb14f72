"""Seeded, generated textures for the demo, the tests and the benchmarks.

A surface is band-limited noise, bent by a profile and lit from the side. The materials share a range of
grain sizes, and every photograph has its own angle, distance and light, so that no single statistic tells
them apart.
"""

import colorsys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import fft

from eyechart.data import kylberg


def _smooth(height: np.ndarray) -> np.ndarray:
    return height


def _plateaus(height: np.ndarray) -> np.ndarray:
    return np.tanh(2 * height)


def _creases(height: np.ndarray) -> np.ndarray:
    return np.tanh(np.abs(height))


@dataclass(frozen=True)
class Material:
    name: str
    period: float  # The size of the grain, in pixels.
    octaves: float  # The spread of sizes around it.
    axes: int  # How many directions the grain runs in; 0 for all alike.
    profile: Callable[[np.ndarray], np.ndarray] = _smooth


MATERIALS = (
    Material("canvas", period=7, octaves=0.35, axes=2),
    Material("sand", period=6, octaves=0.8, axes=0),
    Material("wood", period=9, octaves=0.8, axes=1),
    Material("gravel", period=12, octaves=0.5, axes=0, profile=_plateaus),
    Material("knit", period=8, octaves=0.35, axes=3),
    Material("leather", period=18, octaves=0.5, axes=0, profile=_creases),
)
COARSENING = 1.4  # Further classes repeat the materials, each round coarser by this factor.
SENSOR_NOISE = 2.0  # In grey levels.


def write_textures(
    folder: Path,
    *,
    classes: int = 6,
    per_class: int = 24,
    size: int = 256,
    seed: int = 0,
    colour: bool = False,
) -> None:
    """Write folder/<class>/<class>-<a|b|c|d>-p001.png and so on, named as Kylberg's files are.

    An image depends on the seed and on its place in its class, and not on how many others there are.
    """
    for index in range(classes):
        material = _material(index)
        (folder / material.name).mkdir(parents=True, exist_ok=True)
        for shot in range(per_class):
            rng = np.random.default_rng([seed, index, shot])
            picture = _photograph(_surface(material, size, rng), rng)
            if colour:
                picture = picture[..., None] * _tint(index, rng)
            number, part = divmod(shot, len(kylberg.PARTS))
            name = kylberg.file_name(material.name, kylberg.PARTS[part], number + 1)
            pixels = np.rint(picture).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / material.name / name, compress_level=0)


def _material(index: int) -> Material:
    repeat, kind = divmod(index, len(MATERIALS))
    base = MATERIALS[kind]
    if repeat == 0:
        return base
    return replace(base, name=f"{base.name}{repeat + 1}", period=base.period * COARSENING**repeat)


def _surface(material: Material, size: int, rng: np.random.Generator) -> np.ndarray:
    """A height map of the material, at a random distance and angle."""
    rows = fft.fftfreq(size).astype(np.float32)[:, None]
    columns = fft.rfftfreq(size).astype(np.float32)
    frequency = np.hypot(rows, columns).clip(min=1 / size)
    period = material.period * 2 ** rng.uniform(-0.3, 0.3)
    gain = np.exp(-0.5 * (np.log2(frequency * period) / material.octaves) ** 2) / frequency
    if material.axes:
        angle = np.arctan2(rows, columns) - rng.uniform(-0.35, 0.35)
        gain *= np.exp(1.5 * np.cos(2 * material.axes * angle))
    noise = rng.standard_normal((*gain.shape, 2), dtype=np.float32).view(np.complex64)[..., 0]
    return material.profile(_standardised(fft.irfft2(gain * noise, (size, size))))


def _photograph(height: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Grey levels of a surface under a lamp at one side, which also lights the frame unevenly."""
    lamp = rng.uniform(0, 2 * np.pi)
    down, across = float(np.sin(lamp)), float(np.cos(lamp))
    slope_down, slope_across = np.gradient(height)
    relief = _standardised(down * slope_down + across * slope_across)
    pattern = _standardised(_standardised(height) + rng.uniform(0.2, 0.6) * relief)

    ramp = np.linspace(-1, 1, len(height), dtype=np.float32)
    light = 1 + rng.uniform(0, 0.12) * (down * ramp[:, None] + across * ramp)
    brightness, contrast = rng.uniform(105, 145), rng.uniform(18, 34)
    noise = SENSOR_NOISE * rng.standard_normal(height.shape, dtype=np.float32)
    return light * (brightness + contrast * pattern) + noise


def _tint(index: int, rng: np.random.Generator) -> np.ndarray:
    """Gains for red, green and blue. Neighbouring classes overlap in hue."""
    hue = (0.08 * index + rng.normal(0, 0.06)) % 1
    return np.array(colorsys.hsv_to_rgb(hue, rng.uniform(0.15, 0.35), 1.15), np.float32)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()
