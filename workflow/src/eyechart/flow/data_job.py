"""A job that reads the manifest and writes tables."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eyechart.flow.job import Job
from eyechart.predict.votes import Folds
from eyechart.scores import Truth
from eyechart.store import atomic
from eyechart.tables import Tables

Pair = tuple[str, ...]


class DataJob(Job):
    @cached_property
    def manifest(self) -> pd.DataFrame:
        return pd.read_parquet(self.input.manifest)

    @cached_property
    def truth(self) -> Truth:
        return Truth.of(self.manifest, getattr(self.settings, "positive", None))

    @property
    def held_out(self) -> np.ndarray:
        return (self.manifest["split"] == "test").to_numpy()

    def cross_validated(self, classifier: str) -> bool:
        """Whether a classifier's votes come from folds, and not from the user's own model or split."""
        return classifier != "model" and not self.held_out.any()

    @property
    def votes(self) -> dict[Pair, str]:
        """The files of votes, by feature and classifier."""
        return dict(zip(map(tuple, self.settings.pairs), self.input.votes, strict=True))

    @cached_property
    def folds(self) -> Folds:
        return Folds.load(self.input.folds)

    def write(self, tables: Mapping[str, pd.DataFrame], **keys: str) -> None:
        """Leave tables in the folder `output.tables`, with `keys` as columns after the mode."""
        folder = Path(self.output.tables)
        folder.mkdir(exist_ok=True)
        for name, table in tables.items():
            columns = dict.fromkeys([*table.columns.intersection(["mode"]), *keys, *table.columns])
            with atomic(folder / f"{name}.parquet") as partial:
                table.assign(**keys)[list(columns)].to_parquet(partial, index=False)

    @property
    def pair(self) -> dict[str, str]:
        return {"feature": self.wildcards.feature, "classifier": self.wildcards.classifier}


def by_mode(modes: Iterable[str], rows: Callable[[str], Iterable[dict[str, Any]]]) -> pd.DataFrame:
    return pd.DataFrame({"mode": mode, **row} for mode in modes for row in rows(mode))


def by_pair(files: Mapping[Pair, str], tables: Callable[[str], Tables]) -> Tables:
    """The tables of each file, stacked behind the columns `feature` and `classifier`."""
    found = {pair: tables(file) for pair, file in files.items()}
    keys = ["feature", "classifier"]
    return {
        name: pd.concat({pair: each[name] for pair, each in found.items()}, names=keys).reset_index(keys)
        for name in next(iter(found.values()))
    }
