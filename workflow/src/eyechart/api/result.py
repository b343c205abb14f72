"""The result that `eyechart.test` returns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from eyechart.analysis.results import Results
from eyechart.core.tables import Tables
from eyechart.errors import InputError
from eyechart.io.store import PathLike, write_text
from eyechart.report.brief import Brief
from eyechart.report.contents import FIGURES, figures_for
from eyechart.report.figures.data import FigureData
from eyechart.report.summary import as_json


class Details(NamedTuple):
    results: Results
    figure_data: FigureData
    traits: list[str]

    def figures(self, wanted: Collection[str]) -> dict[str, bytes]:
        from eyechart.report.figures.draw import draw  # Slow to import, and a test seldom needs it.

        names = [name for name in figures_for(self.traits) if name in wanted]
        return {name: draw(self.figure_data, name)["png"] for name in names}


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of `eyechart.test`.

    A result is true if it has `passed`, so a test can assert it. Printing it gives the answers in words.

    Examples
    --------
    >>> import numpy as np, eyechart
    >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
    >>> images[6:] += 192
    >>> labels = ["dark"] * 6 + ["light"] * 6
    >>> result = eyechart.test(lambda batch: ["dark"] * len(batch), (images, labels), modes=["blur"])
    >>> bool(result)
    False
    >>> print(result)  # doctest: +ELLIPSIS
    Check failed.
    ...
    """

    _brief: Brief
    _details: Details | None = None  # A model that has failed the probe has none.

    @property
    def passed(self) -> bool:
        """Whether the model meets every demand of the check.

        Raises
        ------
        InputError
            If the check cannot be evaluated, as when a demand needs labels and the images have none.

        Examples
        --------
        >>> import numpy as np, eyechart
        >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
        >>> images[6:] += 192
        >>> def model(batch):
        ...     return np.where(batch.mean(axis=(1, 2, 3)) > 128, "light", "dark")
        >>> result = eyechart.test(model, (images, ["dark"] * 6 + ["light"] * 6), modes=["blur"])
        >>> result.passed
        True
        """
        if errors := self._brief.check.errors:
            raise InputError(f"the check cannot be evaluated: {'; '.join(errors)}")
        return self._brief.check.passed

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json, as plain Python values.

        If the model failed the probe, it holds only `dataset`, `check`, `answers` and `next_steps`.

        Examples
        --------
        >>> import numpy as np, eyechart
        >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
        >>> images[6:] += 192
        >>> def model(batch):
        ...     return np.where(batch.mean(axis=(1, 2, 3)) > 128, "light", "dark")
        >>> result = eyechart.test(model, (images, ["dark"] * 6 + ["light"] * 6), modes=["blur"])
        >>> result.summary["check"]["failures"]
        []
        """
        details = self._details
        return as_json(details.results, self._brief) if details else to_jsonable_python(self._brief)

    @property
    def tables(self) -> Tables:
        """The tables as data frames, under the names of the files in tables/.

        There are none if the model failed the probe.

        Examples
        --------
        >>> import numpy as np, eyechart
        >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
        >>> images[6:] += 192
        >>> def model(batch):
        ...     return np.where(batch.mean(axis=(1, 2, 3)) > 128, "light", "dark")
        >>> result = eyechart.test(model, (images, ["dark"] * 6 + ["light"] * 6), modes=["blur"])
        >>> result.tables["model_scores"]["mode"].tolist()
        ['clean', 'blur']
        """
        return self._details.results.tables if self._details else {}

    def report(self, path: PathLike) -> Path:
        """Write the report as one HTML file, and return its path.

        Parameters
        ----------
        path : the file to write. Missing folders are created, and an existing file is replaced.

        Raises
        ------
        OSError
            If the file cannot be written.

        Examples
        --------
        >>> import numpy as np, eyechart
        >>> images = np.random.default_rng(0).integers(0, 64, (12, 32, 32, 3), dtype=np.uint8)
        >>> images[6:] += 192
        >>> def model(batch):
        ...     return np.where(batch.mean(axis=(1, 2, 3)) > 128, "light", "dark")
        >>> result = eyechart.test(model, (images, ["dark"] * 6 + ["light"] * 6), modes=["blur"])
        >>> result.report("reports/model.html").is_file()
        True
        """
        from eyechart.report.page import render, render_stopped  # Slow to import.

        if details := self._details:
            figures = details.figures([name for name, figure in FIGURES.items() if figure.part])
            page = render(details.results, self._brief, figures, details.figure_data.examples)
        else:
            page = render_stopped(self._brief)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        write_text(path, page)
        return Path(path)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """This is short and puts the cause first, since pytest shows only this much of a failed assertion."""
        check = self._brief.check
        causes = "; ".join(check.errors + check.failures)
        return f"{check}: {causes}" if causes else f"{check}."

    def __str__(self) -> str:
        return str(self._brief)

    def _repr_html_(self) -> str:
        from eyechart.report.page import render_brief

        figures = self._details.figures(["accuracy_by_level"]) if self._details else {}
        return render_brief(self._brief, figures)
