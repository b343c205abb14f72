"""The cells that a local model learns from: those of a few versions of each training image."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from eyechart.core.cells import covered, grid_of
from eyechart.core.predictions import CLEAN
from eyechart.degrade.pictures import Pictures

Describe = Callable[[np.ndarray], np.ndarray]  # It gives the cells (n, rows, columns, d) of pictures.
ReadMask = Callable[[int], np.ndarray | None]  # It gives the mask in a row of the manifest, if there is one.

UPRIGHT = 2  # The first versions are the clean picture and a degraded one. Any others are these, mirrored.
FLIPS = {
    "flip_vertical": 0,
    "flip_horizontal": 1,
}  # The axis of each relation that lets an image be mirrored.
WORST_LEVEL = 4  # Later levels can wipe out a fine defect, and would then teach nonsense.
CONDITION_WEIGHT = 4  # A condition is drawn as often as this many modes.
LEAST_COVER = 0.3  # A cell is marked if the mask covers this share of what it covers of any other.


@dataclass(frozen=True)
class Examples:
    cells: np.ndarray  # float16 (images, versions, cells, d)
    marked: np.ndarray  # (images, versions, cells). No cell is marked in an image without a mask.

    def each(
        self, score: Callable[[np.ndarray], np.ndarray], images: np.ndarray, versions: int
    ) -> np.ndarray:
        """Apply a function of cells to the first versions of some images."""
        return np.array([score(self.cells[image, :versions].astype(np.float32)) for image in images])

    def sample(self, images: np.ndarray, versions: int, count: int, rng: np.random.Generator) -> np.ndarray:
        places = rng.choice(images, count), rng.integers(versions, size=count)
        return self.cells[*places, rng.integers(self.cells.shape[2], size=count)].astype(np.float32)


@dataclass(frozen=True)
class Versions:
    pictures: Pictures
    read_mask: ReadMask
    mirrored: bool

    @property
    def _axes(self) -> list[int]:
        relations = self.pictures.settings.relations
        return [axis for name, axis in FLIPS.items() if self.mirrored and name in relations]

    def __len__(self) -> int:
        return UPRIGHT * (1 + bool(self._axes))

    def of(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the versions of an image, and their marked cells."""
        rng, grid = (
            np.random.default_rng([self.pictures.settings.seed, row]),
            grid_of(self.pictures.frame.shape),
        )
        image, mask = self.pictures.reduced(row), self.read_mask(row)
        cover = np.zeros(grid) if mask is None else covered(mask, grid)
        pictures, marks = [], []
        for version in range(len(self)):
            mode, level = self._degradation(rng) if version % UPRIGHT else (CLEAN, 1)
            axes = tuple(rng.permutation(self._axes)[: rng.integers(1, 3)]) if version >= UPRIGHT else ()
            pictures.append(np.flip(self.pictures.of_image(image, {mode: [level]})[mode][0], axes))
            marks.append(np.flip(cover > LEAST_COVER * cover.max(), axes).ravel())
        return np.stack(pictures), np.stack(marks)

    def described(self, describe: Describe, rows: np.ndarray, threads: int) -> Examples:
        def one(row: int) -> tuple[np.ndarray, np.ndarray]:
            pictures, marked = self.of(row)
            return describe(pictures).reshape(*marked.shape, -1), marked

        made = Parallel(threads, backend="threading", return_as="generator")(map(delayed(one), rows.tolist()))
        for index, (cells, marked) in enumerate(made):
            if not index:
                shape = len(rows), *cells.shape
                examples = Examples(np.empty(shape, np.float16), np.empty(shape[:3], bool))
            examples.cells[index], examples.marked[index] = cells, marked
        return examples

    def _degradation(self, rng: np.random.Generator) -> tuple[str, int]:
        settings = self.pictures.settings
        mode = str(
            rng.choice([*settings.graded_modes, *settings.condition_modes * CONDITION_WEIGHT] or [CLEAN])
        )
        last = min(self.pictures.ladder(mode).levels, WORST_LEVEL)
        return mode, int(rng.integers(min(2, last), last + 1))
