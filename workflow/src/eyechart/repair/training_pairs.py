"""The pictures that a repair learns from. Each degraded one has its clean twin, so no label is needed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eyechart.core.pixels import with_channels
from eyechart.core.predictions import CLEAN, FIELD
from eyechart.degrade.chains import LENS, Chain, for_camera, partly
from eyechart.degrade.modes import built_in
from eyechart.degrade.pictures import TRIAL, Pictures
from eyechart.degrade.steps import NOISE
from eyechart.degrade.table import CAMERA

LEAST_CROP = 0.6  # A view keeps at least this share of an image's sides.
# A condition's steps are drawn between these multiples of their strengths. A cropped view adds to a blur.
ROOM = (0.65, 1.2)
MOST_NOISE = 80  # More grey levels of noise on a file would mostly be clipped.
ORDINARY = "an ordinary camera"  # No mode can have this name.
MIXED_SHARES = {ORDINARY: 0.65, CAMERA: 0.28, "dim": 0.07}  # `dim` is darkness on a quiet sensor.

Kind = tuple[str, int]  # A mode and its level, or one of the two below.
AIMED, MIXED = ("around the conditions", 0), ("across cameras", 0)
Draw = tuple[str, int, Chain]  # A mode and a level. If there is a chain, that makes the picture instead.


@dataclass(frozen=True)
class Pairs:
    degraded: np.ndarray  # RGB pictures (n, height, width, 3).
    clean: np.ndarray
    rows: np.ndarray  # The row of each one's image in the manifest.
    modes: np.ndarray
    levels: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: np.ndarray | slice) -> "Pairs":
        return Pairs(*(each[index] for each in vars(self).values()))

    def joined(self, other: "Pairs") -> "Pairs":
        return Pairs(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Sampler:
    """Draws pairs from mirrored and cropped views of some images. Each image comes once before any twice."""

    pictures: Pictures
    rows: Sequence[int]

    def draw(self, kinds: Sequence[Kind]) -> Pairs:
        count = len(kinds)
        degraded, clean = np.empty((2, count, *self.pictures.frame.shape, 3), np.uint8)
        modes, levels = np.empty(count, object), np.empty(count, int)
        for first, row in enumerate(self.rows[:count]):
            image = self.pictures.file(row)
            for view, index in enumerate(range(first, count, len(self.rows))):
                rng = np.random.default_rng([self.pictures.settings.seed, row, view])
                mode, level, chain = self._drawn(kinds[index], rng, image.shape[:2])
                pictures, drawn = replace(self.pictures, mixture=[(chain, 1)]), TRIAL if chain else mode
                made = pictures.of_image(
                    _view(image, view, rng), {CLEAN: [1], drawn: [2 if chain else level]}
                )
                degraded[index], clean[index] = (with_channels(made[each], True) for each in (drawn, CLEAN))
                modes[index], levels[index] = mode, level
        return Pairs(degraded, clean, np.resize(self.rows, count), modes, levels)

    def _drawn(self, kind: Kind, rng: np.random.Generator, shape: tuple[int, ...]) -> Draw:
        if kind == AIMED:
            return self._aimed(rng)
        if kind != MIXED:
            return *kind, self._sensor_noise(kind[1], shape) if kind[
                0
            ] == NOISE and rng.random() < 0.5 else {}
        mode = list(MIXED_SHARES)[rng.choice(len(MIXED_SHARES), p=list(MIXED_SHARES.values()))]
        if mode == ORDINARY:
            chain, frame = _ordinary(rng), self.pictures.frame
            return (
                mode,
                2,
                chain | {name: for_camera(name, chain[name], frame, shape) for name in LENS if name in chain},
            )
        levels = rng.integers(2, self.pictures.ladder(mode).levels, 2, endpoint=True)
        return mode, int(levels.max()), {}  # The higher levels have more to win back.

    def _sensor_noise(self, level: int, shape: tuple[int, ...]) -> Chain:
        """The mode adds its noise after the framing. A camera's comes before, and so is coarser."""
        if not built_in(NOISE, self.pictures.settings):
            return {}
        strength = self.pictures.ladder(NOISE).degradation.strengths[level - 2]
        return {NOISE: min(for_camera(NOISE, strength, self.pictures.frame, shape), MOST_NOISE)}

    def _aimed(self, rng: np.random.Generator) -> Draw:
        chains, shares = zip(*self.pictures.conditions, strict=True)
        index = rng.choice(len(chains), p=np.divide(shares, sum(shares)))
        chain = {name: partly(name, strength, rng.uniform(*ROOM)) for name, strength in chains[index].items()}
        if "blur" in chain and "defocus" not in chain and rng.random() < 0.3:
            chain["defocus"] = 2 * chain.pop("blur")  # A real lens seldom blurs just as a Gaussian does.
        names = [*self.pictures.settings.conditions, FIELD]
        return names[min(index, len(names) - 1)], 2, chain


def _ordinary(rng: np.random.Generator) -> dict[str, float]:
    """A camera that is poor but, unlike much of `camera`, not hopeless. Lengths are the frame's."""
    sigma, stops = rng.uniform(0.5, 3.2), max(rng.uniform(-6, 4), 0)
    lens = [{"blur": sigma}, {"defocus": 2 * sigma}, {"motion": 4.5 * sigma}][
        rng.choice(3, p=[0.4, 0.4, 0.2])
    ]
    noise = np.exp(rng.uniform(np.log(1.5), np.log(20))) / 2 ** (stops / 3)
    return lens | {"dark": stops, "noise": noise, "jpeg": rng.uniform(35, 105)}


def _view(image: np.ndarray, view: int, rng: np.random.Generator) -> np.ndarray:
    """Return the image itself as view 0, and a crop of it otherwise. Odd views are mirrored."""
    if not view:
        return image
    size = np.array(image.shape[:2])
    height, width = kept = np.ceil(size * rng.uniform(LEAST_CROP, 1)).astype(int)
    top, left = rng.integers(size - kept + 1)
    return np.ascontiguousarray(image[top : top + height, left : left + width][:, :: -1 if view % 2 else 1])
