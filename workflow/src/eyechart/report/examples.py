"""The few images that figures and the report show, as named arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from eyechart.degrade.framing import resize
from eyechart.degrade.shards import RELATED, read_rows
from eyechart.store import PathLike

GALLERY = 6  # Images per mode or relation.
LONGEST_SIDE = 256
Arrays = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Examples:
    shards: Sequence[PathLike]
    manifest: pd.DataFrame

    def ladders(self, modes: Sequence[str]) -> Arrays:
        for mode in modes:
            yield (
                f"ladder/{mode}",
                np.stack([_small(image) for image in self._levels(self.manifest["name"].min(), mode)]),
            )

    def positive(self, label: str | None) -> Arrays:
        """The first positive image that is scored, or failing that any."""
        if label is not None:
            scored = self.manifest[self.manifest["split"] != "train"]
            name = min(scored["name"][scored["label"] == label], default=scored["name"].min())
            yield "positive/name", np.array(name)
            yield "positive/image", _small(self._levels(name, "clean")[0])

    def failures(self, table: pd.DataFrame) -> Arrays:
        """The original and the first failing level of the first images of each mode."""
        for row in first_of_each(table, "mode").itertuples():
            levels = self._levels(row.path, row.mode)
            yield f"failure/{row.Index}", np.stack([_small(levels[0]), _small(levels[row.level - 1])])

    def offenders(self, table: pd.DataFrame, relations: Sequence[str]) -> Arrays:
        for row in first_of_each(table, "relation", GALLERY // 2).itertuples():
            changed = self._levels(row.path, RELATED)[relations.index(row.relation)]
            yield (
                f"offender/{row.Index}",
                np.stack([_small(self._levels(row.path, "clean")[0]), _small(changed)]),
            )

    def _levels(self, name: str, mode: str) -> np.ndarray:
        row = int((self.manifest["name"] == name).to_numpy().argmax())
        return next(read_rows(self.shards, mode, [row]))


def first_of_each(table: pd.DataFrame, column: str, count: int = GALLERY) -> pd.DataFrame:
    return table.groupby(column, sort=False).head(count)


def _small(image: np.ndarray) -> np.ndarray:
    factor = min(LONGEST_SIDE / max(image.shape[:2]), 1)
    return resize(image, [max(round(factor * side), 1) for side in image.shape[:2]])
