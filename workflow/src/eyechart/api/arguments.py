"""From the arguments of `eyechart.test` to settings, subjects and images."""

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from eyechart.config.layers import merged, prepared, resolve
from eyechart.core.settings import Dataset, Models, Trained
from eyechart.data.arrays import Arrays
from eyechart.data.listing import Listing, dataset_name, list_images
from eyechart.errors import InputError
from eyechart.parts.spec import locate
from eyechart.subjects.roster import Roster, inheriting

ORIGIN = "eyechart.test"


def images_of(data: Any, settings: Dataset) -> tuple[Listing, Callable[[str], np.ndarray] | None]:
    """The listing, and how to read images that are no files."""
    if isinstance(data, str | os.PathLike):
        return list_images(Path(data).expanduser(), settings.columns.named), None
    if not (isinstance(data, tuple) and len(data) == 2):
        raise InputError(f"{ORIGIN}: the data must be a folder, a CSV sheet, or the pair (images, labels)")
    arrays = Arrays(*data)
    return arrays.listing(), arrays.read


def settings_of(keywords: dict[str, Any], data: Any, has_baseline: bool) -> Dataset:
    """The keys of the config's section `model` are keywords of their own."""
    if foreign := keywords.keys() & {"features", "classifiers", "datasets", "results", "path", "others"}:
        raise InputError(
            f"{ORIGIN}: tests trained models, and takes no {min(foreign)}; use `eyechart run` for that"
        )
    if keywords.get("repair"):
        raise InputError(f"{ORIGIN}: writes no files, so it cannot repair; use `eyechart run --repair`")
    section = {key: value for key, value in keywords.items() if key in Models.model_fields}
    layer = {key: value for key, value in keywords.items() if key not in section}
    layer |= {
        "model": section,
        "features": [],
        "classifiers": [],
        "datasets": [{"name": dataset_name(Path(data)) if isinstance(data, str | os.PathLike) else "arrays"}],
    }
    under = {"check": {"accuracy": None}} if has_baseline else {}
    _, (settings,) = resolve(merged(under, prepared(layer, Path(), ORIGIN)), ORIGIN)
    return settings


def roster_of(models: Sequence[Any], has_baseline: bool, section: Models) -> Roster:
    paths = [
        locate(os.fspath(each), Path()) if isinstance(each, str | os.PathLike) else None for each in models
    ]
    specs = [path or _spec_of(model) for path, model in zip(paths, models, strict=True)]
    return Roster.named(specs, [inheriting(Trained(path=path), section) for path in paths], has_baseline)


def _spec_of(model: Any) -> str:
    """A function is called what `--model` would call it."""
    if not inspect.isroutine(model):
        return type(model).__name__
    file = Path(getattr(getattr(model, "__code__", None), "co_filename", ""))
    name = model.__name__.strip("<>")
    return f"{file}:{name}" if file.suffix == ".py" and file.stem.isidentifier() else name
