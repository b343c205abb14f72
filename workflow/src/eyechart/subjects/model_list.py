"""The trained models of a run, by the names that tables give them."""

import inspect
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from eyechart.settings.sections import Models, Trained
from eyechart.settings.specs import locate, short_names


@dataclass(frozen=True)
class ListedModel:
    given: Trained
    loaded: Any = None  # The model itself, if it was passed from Python and has no path.
    name: str = ""
    baseline: bool = False
    transform: Any = None  # A `Transform` that was passed from Python.

    @property
    def spec(self) -> str:
        """Its path, or what `--model` would call it."""
        if self.given.path:
            return self.given.path
        if not inspect.isroutine(self.loaded):
            return type(self.loaded).__name__
        file = Path(getattr(getattr(self.loaded, "__code__", None), "co_filename", ""))
        name = self.loaded.__name__.strip("<>")
        return f"{file}:{name}" if file.suffix == ".py" and file.stem.isidentifier() else name


@dataclass(frozen=True)
class ModelList:
    tested: Sequence[ListedModel]
    baseline: ListedModel | None

    @classmethod
    def of(cls, tested: Sequence[Any], baseline: Any, section: Models, transform: Any = None) -> "ModelList":
        """List the models, each of which is a path, a section of the settings or a loaded model.

        One that is also the baseline is tested once, unless it is the only one.
        """
        models = [_listed(each, section) for each in tested]
        if baseline is not None:
            old = _listed(baseline, section)
            others = [each for each in models if each.given != old.given or each.loaded is not old.loaded]
            models = [*(others or models), replace(old, baseline=True)]
        names = short_names([each.spec for each in models])
        models = [
            replace(each, name=name, transform=transform) for each, name in zip(models, names, strict=True)
        ]
        return cls(models, None) if baseline is None else cls(models[:-1], models[-1])

    def __iter__(self) -> Iterator[ListedModel]:
        return iter([*self.tested, self.baseline] if self.baseline else self.tested)


def _listed(model: Any, section: Models) -> ListedModel:
    """Describe one model, and take the settings that it leaves open from the section."""
    if isinstance(model, str | os.PathLike):
        model = Trained(path=locate(os.fspath(model), Path()))
    options, loaded = (model, None) if isinstance(model, Trained) else (Trained(), model)
    shared = section.model_dump(include=set(Trained.model_fields) - {"path"})
    specific = options.model_dump(include=set(Trained.model_fields), exclude_none=True)
    return ListedModel(Trained(**shared | specific), loaded)
