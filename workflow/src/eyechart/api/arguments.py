"""This turns the arguments of `eyechart.test` into settings."""

import os
from pathlib import Path
from typing import Any

from eyechart.data.listing import dataset_name
from eyechart.errors import InputError
from eyechart.run.resolve import resolve, waived_by_baseline
from eyechart.settings.layers import merged, prepared
from eyechart.settings.sections import Dataset, Models

ORIGIN = "eyechart.test"


def settings_of(keywords: dict[str, Any], data: Any, has_baseline: bool) -> Dataset:
    """The keys of the config's section `model` are keywords of their own."""
    if unsupported := keywords.keys() & {"features", "classifiers", "datasets", "results", "path", "others"}:
        raise InputError(
            f"{ORIGIN}: tests trained models, and takes no {min(unsupported)}; use `eyechart run` for that"
        )
    if keywords.get("repair"):
        raise InputError(f"{ORIGIN}: writes no files, so it cannot repair; use `eyechart run --repair`")
    section = {key: value for key, value in keywords.items() if key in Models.model_fields}
    layer = {key: value for key, value in keywords.items() if key not in section}
    layer |= {"model": section, "features": [], "classifiers": [], "datasets": [_dataset(data)]}
    config = prepared(layer, Path(), ORIGIN)
    waived = {"check": waived_by_baseline(config.get("check", {}))} if has_baseline else {}
    _, (settings,) = resolve(merged(waived, config), ORIGIN)
    return settings


def _dataset(data: Any) -> dict[str, str]:
    if isinstance(data, str | os.PathLike):
        return {"name": dataset_name(Path(data)), "path": os.fspath(data)}
    return {"name": "arrays"}
