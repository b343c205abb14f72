"""A fitted pipeline, with all that it needs to classify raw files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eyechart.classify.pipeline import Pipeline
from eyechart.core.blocks import Blocks
from eyechart.core.cells import peak_of
from eyechart.core.pixels import with_channels
from eyechart.core.predictions import Ranking
from eyechart.core.samples import MEASURES, Samples
from eyechart.degrade.framing import SMALLEST_PATCH, Frame
from eyechart.errors import InputError
from eyechart.features.extractor import Custom, Extractor, cell_extractor
from eyechart.images import array_in, load_in
from eyechart.images.depth import Window
from eyechart.io.store import PathLike
from eyechart.local.locator import Locator
from eyechart.measures import measure
from eyechart.model.batches import Framed, in_batches
from eyechart.model.confidence import Confidence
from eyechart.rectify.rule import Rule, overrule

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["path", "label", "score", *MEASURES, "out_of_range", "unknown"]
PEAK = ["peak_x", "peak_y"]


class Examination(NamedTuple):
    ranking: Ranking
    measures: np.ndarray
    unknown: list[bool] | list[None]
    maps: np.ndarray | None = None  # The chance of a defect in each cell, if the model is local.


@dataclass(frozen=True)
class Model:
    """A trained model, as `eyechart.model.load` returns it."""

    classes: list[str]
    positive: int | None
    framing: str
    shape: list[int]
    colour: bool
    white: float | None  # The value of white in deep images, unless it was trained on 8 bits.
    feature: str
    pipeline: Pipeline | Locator
    blocks: Blocks
    rule: Rule | None
    measure_range: np.ndarray  # (2, 3): the lowest and the highest of each measure in training.
    black: float = 0
    confidence: Confidence | None = None  # A file of format 1 has none.
    custom: Custom = field(default_factory=dict)  # The user's own features, of which a file keeps only names.

    @property
    def window(self) -> Window | None:
        return None if self.white is None else Window(self.black, self.white)

    @property
    def is_local(self) -> bool:
        """Whether it judges a picture by its worst cells, and so can show where a defect is."""
        return isinstance(self.pipeline, Locator)

    @property
    def columns(self) -> list[str]:
        return COLUMNS + PEAK * self.is_local

    def predict(self, paths: PathLike | Iterable[PathLike], maps: PathLike | None = None) -> "pd.DataFrame":
        """Classify image files on all cores.

        Parameters
        ----------
        paths : an image file, a folder of images, or several of either.
        maps : a folder, in which a local model saves each image with its map drawn over it.

        Returns
        -------
        A table with a row for each image. It holds the `path`, the `label`, the `score` (the chance that the
        label is right), the measures `blur`, `noise` and `scale`, `out_of_range` (the measures that lie
        outside the range of the training images), and whether the picture is `unknown`. A local model
        adds `peak_x` and `peak_y`, the most suspect place in the file's pixels.

        Raises
        ------
        InputError : if files are missing, unreadable or too small for the model's crop. One error lists all.

        Examples
        --------
        >>> from eyechart.core.home import ROOT
        >>> from eyechart.model import load
        >>> model = load(ROOT / "tests/fixtures/format-3.eyechart")
        >>> model.predict(ROOT / "tests/fixtures/generated-sand.png")["label"].tolist()
        ['sand']
        """
        import pandas as pd  # It is slow to import, and the command does not need it.

        rows = self.rows([paths] if isinstance(paths, str | Path) else paths, maps)
        return pd.DataFrame(rows, columns=self.columns + ["map"] * bool(maps))

    def rows(self, paths: Iterable[PathLike], maps: PathLike | None = None) -> Iterator[dict[str, Any]]:
        """Yield the rows of `predict` one by one. The error for bad files comes after the last good one."""
        if maps and not self.is_local:
            raise InputError("this model judges a picture as a whole, and has no map. Train one with --good.")
        return in_batches(map(Path, paths), self._read, self._classify_all, Path(maps) if maps else None)

    def classify(self, image: np.ndarray) -> dict[str, Any]:
        """Classify one image that is already in memory.

        Parameters
        ----------
        image : an array (height, width) or (height, width, 3). It is scaled and framed as a file would be.

        Returns
        -------
        A dict with the columns of `predict`, apart from `path`. A local model adds its `map`: the chance of
        a defect in each cell, as (rows, columns).

        Raises
        ------
        InputError : if it is no image, if the scale of its values is unclear, or if a part of your own fails.

        Examples
        --------
        >>> import numpy as np
        >>> from eyechart.core.home import ROOT
        >>> from eyechart.model import load
        >>> model = load(ROOT / "tests/fixtures/format-3.eyechart")
        >>> stripes = np.tile(np.array([0, 255], np.uint8).repeat(8), (64, 4))
        >>> model.classify(stripes)["unknown"]
        True
        """
        image = array_in(image, self.window)
        (row,) = self._classify_all([Framed(self._framed(image), image.shape[:2])])
        return row

    def examine(self, pictures: np.ndarray, rectified: bool = True) -> Examination:
        """Rank the classes of a batch of framed pictures, measure them, and tell which are unknown."""
        pictures, rule = with_channels(pictures, self.colour), self.rule if rectified else None
        boxes, measures = self.blocks.boxes(*pictures.shape[1:3])[: None if rule else 1], measure(pictures)
        if isinstance(self.pipeline, Locator):
            ranking, unknown, maps = self.locate(pictures, boxes)
            return Examination(ranking.whole, measures, unknown, maps)
        samples = Samples.of_views(self._extractor(pictures, boxes), measures)
        ranking = self.pipeline.predict(samples, np.arange(len(pictures)), self.classes)
        overrule(ranking, rule, self.blocks, self.positive)
        whole = ranking.whole[:, 0]
        return Examination(whole, measures, self._weigh(whole, samples.whole[:, 0]))

    def locate(self, pictures: np.ndarray, boxes: np.ndarray) -> tuple[Ranking, Any, np.ndarray]:
        """Return a local model's ranking (pictures, boxes), which pictures are unknown, and their maps."""
        assert isinstance(self.pipeline, Locator)
        cells = self._cells(pictures)
        scores, maps = self.pipeline.examine(cells, boxes)
        ranking = Ranking.of_scores(scores, self.classes)
        return ranking, self._weigh(ranking.whole, cells.mean(axis=(1, 2))), maps

    def _weigh(self, whole: Ranking, features: np.ndarray) -> Any:
        return self.confidence.weigh(whole, features).tolist() if self.confidence else [None] * len(features)

    def _classify_all(self, framed: Sequence[Framed]) -> list[dict[str, Any]]:
        ranking, measures, unknown, maps = self.examine(np.stack([each.picture for each in framed]))
        outside = (measures < self.measure_range[0]) | (measures > self.measure_range[1])
        return [
            {
                "label": self.classes[ranking.classes[row, 0]],
                "score": round(float(ranking.scores[row, 0]), 6),
                **dict(zip(MEASURES, measures[row].tolist(), strict=True)),
                "out_of_range": " ".join(np.array(MEASURES)[outside[row]]),
                "unknown": unknown[row],
                **({} if maps is None else _place(maps[row], each.file_shape)),
            }
            for row, each in enumerate(framed)
        ]

    def _read(self, path: Path, keep_file: bool) -> Framed:
        image = load_in(path, self.window)
        if self.framing == "crop" and min(image.shape[:2]) < (needed := min(SMALLEST_PATCH, *self.shape)):
            raise InputError(f"{path}: too small for the model's crop, which needs sides of {needed} px")
        return Framed(self._framed(image), image.shape[:2], image if keep_file else None)

    def _framed(self, image: np.ndarray) -> np.ndarray:
        shape = np.minimum(self.shape, image.shape[:2]).tolist() if self.framing == "crop" else self.shape
        return with_channels(Frame(self.framing, shape)(image)[None], self.colour)[0]

    @cached_property
    def _extractor(self) -> Extractor:
        return Extractor(self.feature, self.custom)

    @cached_property
    def _cells(self) -> Callable[[np.ndarray], np.ndarray]:
        return cell_extractor(self.feature, self.custom)


def _place(chances: np.ndarray, shape: Sequence[int]) -> dict[str, Any]:
    return {**dict(zip(PEAK, peak_of(chances, shape), strict=True)), "map": chances}
