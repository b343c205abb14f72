"""A fitted pipeline, with all that it needs to classify raw files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eyechart.blocks import Blocks
from eyechart.classify.base import class_scores
from eyechart.data.listing import find_images
from eyechart.degrade.framing import frame, with_channels
from eyechart.degrade.ladder import SMALLEST_PATCH
from eyechart.errors import InputError
from eyechart.extract.extractor import Custom, Extractor
from eyechart.extract.measure import measure
from eyechart.extract.samples import MEASURES, Samples
from eyechart.images import load_pixels
from eyechart.predict.pipeline import Pipeline
from eyechart.rectify.rule import Rule, rectify
from eyechart.store import PathLike

COLUMNS = ["path", "label", "score", *MEASURES, "out_of_range"]


@dataclass(frozen=True)
class Model:
    classes: list[str]
    positive: int | None
    framing: str
    shape: list[int]
    colour: bool
    white: int | None  # The value of white in 16-bit files.
    feature: str
    pipeline: Pipeline
    blocks: Blocks
    rule: Rule | None
    measure_range: np.ndarray  # (2, 3): the lowest and the highest of each measure in training.
    custom: Custom = field(default_factory=dict)  # The user's own features, of which a file keeps only names.

    def predict(self, paths: PathLike | Iterable[PathLike]) -> pd.DataFrame:
        """Classify image files, or all images in folders.

        A row gives the label, its score from 0 to 1, the three measures, and in `out_of_range` the names of
        the measures that lie outside the range of the training images. All bad files are listed in one error.
        """
        paths = [paths] if isinstance(paths, str | Path) else paths
        rows, faults = [], []
        for path in find_images(map(Path, paths)):
            try:
                rows.append({"path": str(path), **self.classify(self._read(path))})
            except InputError as fault:
                faults.append(str(fault))
        if faults:
            raise InputError("\n".join(dict.fromkeys(faults)))
        return pd.DataFrame(rows, columns=COLUMNS)

    def classify(self, image: np.ndarray) -> dict[str, Any]:
        """One row for one image, given as uint8 (height, width) or (height, width, 3)."""
        if self.framing == "resize":
            image = frame(image, "resize", self.shape)
        framed = frame(with_channels(image[None], self.colour)[0], self.framing, self.shape)[None]
        boxes = self.blocks.boxes(*framed.shape[1:3])[: None if self.rule else 1]
        measures = measure(framed)
        samples = Samples.of_views(self._extractor(framed, boxes), measures)
        label = rectify(
            self.pipeline.votes(samples, np.arange(1)), self.rule, self.blocks, self.positive
        ).item()
        inputs = self.pipeline.inputs(samples.whole, samples.measures)
        outside = (measures[0] < self.measure_range[0]) | (measures[0] > self.measure_range[1])
        return {
            "label": self.classes[label],
            "score": class_scores(self.pipeline.classifier, inputs, np.arange(len(self.classes)))[0, label],
            **dict(zip(MEASURES, measures[0].tolist(), strict=True)),
            "out_of_range": " ".join(np.array(MEASURES)[outside]),
        }

    def _read(self, path: Path) -> np.ndarray:
        image = load_pixels(path, self.white)
        if self.framing == "crop" and min(image.shape[:2]) < (needed := min(SMALLEST_PATCH, *self.shape)):
            raise InputError(f"{path}: too small for the model's crop, which needs sides of {needed} px")
        return image

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.feature, self.custom)
