"""Every script runs inside a Job, which handles its settings, common inputs, log and errors."""

import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eyechart.classify import Pair
from eyechart.core.folds import Folds
from eyechart.core.truth import Truth
from eyechart.data.facts import Facts
from eyechart.errors import InputError, UnsteadyModel
from eyechart.flow.failure import Failure
from eyechart.flow.given import Given
from eyechart.flow.progress import Steps
from eyechart.images import load_in
from eyechart.io.store import read_json
from eyechart.settings.sections import Dataset

if TYPE_CHECKING:
    import pandas as pd


class Job:
    """Use it as `with Job(snakemake) as job`. All output, even that of C libraries, goes to the rule's log.

    `settings` holds only what the rule has declared, and `given` what else the plan has worked out for it.
    """

    def __init__(self, snakemake: Any):
        self.input, self.output, self.wildcards = snakemake.input, snakemake.output, snakemake.wildcards
        self.given = Given.model_validate(snakemake.params.job["given"]).without_defaults()
        self.settings = Dataset.model_validate(snakemake.params.job["settings"]).without_defaults()
        self.threads, self._log = snakemake.threads, Path(snakemake.log[0])

    def __enter__(self) -> Self:
        Failure.beside(self._log).unlink(missing_ok=True)
        os.environ["OPENCV_FOR_THREADS_NUM"] = "1"  # Snakemake limits the other pools.
        self._terminal = os.dup(sys.stderr.fileno())
        with self._log.open("w") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        Steps.forget(self._log)
        if isinstance(error, InputError | UnsteadyModel):
            Failure(str(error), type(error).__name__).leave(self._log)
            for descriptor in (self._terminal, sys.stderr.fileno()):
                os.write(descriptor, f"{error}\n".encode(errors="backslashreplace"))
            raise SystemExit(2)
        if error:
            Failure(f"{type(error).__name__}: {error}").leave(self._log)

    def progress(self, done: int, total: int) -> None:
        Steps(done, total).leave(self._log)

    @cached_property
    def manifest(self) -> "pd.DataFrame":
        import pandas as pd  # Slow to import, and jobs on pictures need only a column or two.

        return pd.read_parquet(self.input.manifest)

    def column(self, name: str) -> list[Any]:
        """Read one column of the manifest."""
        from pyarrow.parquet import ParquetFile

        return ParquetFile(self.input.manifest).read([name])[name].to_pylist()

    @cached_property
    def facts(self) -> Facts:
        return read_json(self.input.facts, Facts)

    @cached_property
    def truth(self) -> Truth:
        return Truth.of(self.manifest, getattr(self.settings, "positive", None))

    @cached_property
    def folds(self) -> Folds:
        with np.load(self.input.folds) as arrays:
            return Folds(**arrays)

    @property
    def read_image(self) -> Callable[[int], np.ndarray]:
        """A function that reads an image, given its row in the manifest."""
        paths = self.column("path")
        return lambda row: load_in(paths[row], self.facts.window)

    @property
    def pair(self) -> Pair:
        return Pair(self.wildcards.feature, self.wildcards.classifier)

    @property
    def rows(self) -> range:
        """The rows of the manifest that this job's shard covers."""
        images, shards, shard = self.facts.images, self.given.shards, int(self.wildcards.shard)
        return range(images * shard // shards, images * (shard + 1) // shards)
