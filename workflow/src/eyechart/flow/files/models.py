"""The recommended model as each outer fold has fitted it and as it is shipped, and the maps of the former."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from eyechart.io.store import PathLike, write_arrays

if TYPE_CHECKING:
    from eyechart.model import Model


def save_fold_models(folder: PathLike, models: Sequence["Model"]) -> None:
    """Only their labels are needed, so their calibration, which is most of a file, is left out."""
    from eyechart.model import save

    Path(folder).mkdir(exist_ok=True)
    for fold, model in enumerate(models):
        save(replace(model, confidence=None), Path(folder, f"{fold:02}.npz"))


def save_maps(path: PathLike, maps: Mapping[str, np.ndarray]) -> None:
    write_arrays(
        path, {"names": np.array(list(maps), str), "maps": np.array(list(maps.values()), np.float32)}.items()
    )


def load_maps(path: PathLike) -> dict[str, np.ndarray]:
    with np.load(path) as file:
        return dict(zip(file["names"].tolist(), file["maps"], strict=True))


def load_fold_models(folder: PathLike, custom: Any) -> list["Model"]:
    from eyechart.model import load  # Slow to import, and a run on a trained model does without.

    with warnings.catch_warnings(action="ignore"):  # It warns that they are uncalibrated.
        return [load(file, custom) for file in sorted(Path(folder).glob("*.npz"))]
