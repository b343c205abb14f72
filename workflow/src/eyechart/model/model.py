"""A fitted pipeline, with all that it needs to classify raw files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eyechart.blocks import Blocks
from eyechart.classify.pipeline import Pipeline
from eyechart.core.pixels import with_channels
from eyechart.core.predictions import Predictions
from eyechart.core.samples import MEASURES, Samples
from eyechart.data.listing import each_image
from eyechart.degrade.framing import SMALLEST_PATCH, Frame
from eyechart.errors import InputError
from eyechart.features.extractor import Custom, Extractor
from eyechart.images import load_in
from eyechart.images.depth import Window
from eyechart.measures import measure
from eyechart.rectify.rule import Rule, overrule
from eyechart.store import PathLike

COLUMNS = ["path", "label", "score", *MEASURES, "out_of_range"]


@dataclass(frozen=True)
class Model:
    classes: list[str]
    positive: int | None
    framing: str
    shape: list[int]
    colour: bool
    white: float | None  # The value of white in deep images, unless it was trained on 8 bits.
    feature: str
    pipeline: Pipeline
    blocks: Blocks
    rule: Rule | None
    measure_range: np.ndarray  # (2, 3): the lowest and the highest of each measure in training.
    black: float = 0
    custom: Custom = field(default_factory=dict)  # The user's own features, of which a file keeps only names.

    @property
    def window(self) -> Window | None:
        return None if self.white is None else Window(self.black, self.white)

    def predict(self, paths: PathLike | Iterable[PathLike]) -> pd.DataFrame:
        """Classify image files, or all images in folders.

        A row gives the label, its score from 0 to 1, the three measures, and in `out_of_range` the names of
        the measures that lie outside the range of the training images. All bad files are listed in one error.
        """
        return pd.DataFrame(self.rows([paths] if isinstance(paths, str | Path) else paths), columns=COLUMNS)

    def rows(self, paths: Iterable[PathLike]) -> Iterator[dict[str, Any]]:
        """The same, row by row. The error for bad files comes after the last good one."""
        return each_image(
            map(Path, paths), lambda path: {"path": str(path), **self.classify(self._read(path))}
        )

    def classify(self, image: np.ndarray) -> dict[str, Any]:
        """One row for one image, given as uint8 (height, width) or (height, width, 3)."""
        shape = np.minimum(self.shape, image.shape[:2]).tolist() if self.framing == "crop" else self.shape
        found, (measures,) = self.examine(Frame(self.framing, shape)(image)[None])
        outside = (measures < self.measure_range[0]) | (measures > self.measure_range[1])
        return {
            "label": self.classes[found.classes[0, 0]],
            "score": round(float(found.scores[0, 0]), 6),
            **dict(zip(MEASURES, measures.tolist(), strict=True)),
            "out_of_range": " ".join(np.array(MEASURES)[outside]),
        }

    def examine(self, pictures: np.ndarray, rectified: bool = True) -> tuple[Predictions, np.ndarray]:
        """The prediction and the degradation measures of each framed picture."""
        pictures, rule = with_channels(pictures, self.colour), self.rule if rectified else None
        boxes, measures = self.blocks.boxes(*pictures.shape[1:3])[: None if rule else 1], measure(pictures)
        samples = Samples.of_views(self._extractor(pictures, boxes), measures)
        found = self.pipeline.predict(samples, np.arange(len(pictures)), self.classes)
        overrule(found, rule, self.blocks, self.positive)
        return found[:, 0, 0], measures

    def _read(self, path: Path) -> np.ndarray:
        image = load_in(path, self.window)
        if self.framing == "crop" and min(image.shape[:2]) < (needed := min(SMALLEST_PATCH, *self.shape)):
            raise InputError(f"{path}: too small for the model's crop, which needs sides of {needed} px")
        return image

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.feature, self.custom)
