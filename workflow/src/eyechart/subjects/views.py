"""All the pictures that a subject is shown of one image."""

from collections.abc import Callable, Sequence

import numpy as np

from eyechart.core.blocks import Fill, block_indices, crop
from eyechart.degrade.pictures import Pictures
from eyechart.subjects.answers import ANSWER
from eyechart.subjects.batches import Place


class Views:
    """The pictures of some modes, and the blocks of those that are cut."""

    def __init__(
        self,
        pictures: Pictures,
        modes: Sequence[str],
        fill: Fill,
        prepare: Callable[[np.ndarray], np.ndarray],
    ):
        settings = pictures.settings
        self._pictures, self._fill, self._prepare, self._blocks = (
            pictures,
            fill,
            prepare,
            settings.block_layout,
        )
        self._levels = {
            each: pictures.own_levels(each) for mode in modes for each in pictures.with_relations(mode)
        }
        cut = settings.model.block_levels if pictures.facts.classes else []  # Verdicts need labels.
        self._cut = {
            each: np.isin(levels, block_indices(each, cut, levels[-1]) + 1)
            for each, levels in self._levels.items()
        }

    def blank(self, images: int) -> dict[str, np.ndarray]:
        return {
            mode: np.zeros((images, len(cut), self._blocks.views if cut.any() else 1), ANSWER)
            for mode, cut in self._cut.items()
        }

    def of(self, index: int, row: int) -> list[tuple[Place, np.ndarray]]:
        pictures = []
        for mode, levels in self._pictures.of(row, self._levels).items():
            for level, picture in enumerate(levels):
                pictures.append(((mode, index, level, 0), self._prepare(picture)))
                boxes = self._blocks.boxes(*picture.shape[:2])[1:] if self._cut[mode][level] else ()
                for view, box in enumerate(boxes, 1):
                    block = self._fill(crop(picture[None], box)[0], picture.shape[:2])
                    pictures.append(((mode, index, level, view), self._prepare(block)))
        return pictures
