"""The model file: a NumPy archive of one JSON text and plain arrays. Loading runs no code from it."""

import json
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from eyechart import __version__
from eyechart.errors import InputError
from eyechart.features import BUILT_IN
from eyechart.features.extractor import Custom
from eyechart.io.store import PathLike, write_arrays
from eyechart.model.format import VERSION, decode_record, encode_record
from eyechart.model.model import Model
from eyechart.settings.specs import HUB

MAX_BYTES = 8 * 2**30
_HEADER = "model"


def save(model: Model, path: PathLike) -> None:
    """Write a model file that `load` can open."""
    arrays: list[np.ndarray] = []
    header = {
        "format": VERSION,
        "written_by": f"eyechart {__version__}",
        "features": {name: _version(name, model.custom) for name in model.feature.split("+")},
        "model": encode_record(model, arrays),
    }
    text = np.frombuffer(json.dumps(header, allow_nan=False).encode(), np.uint8)
    numbered = [(str(index), array) for index, array in enumerate(arrays)]
    write_arrays(path, [(_HEADER, text), *numbered], compress=True)


def load(path: PathLike, custom: Custom | None = None) -> Model:
    """Open a model file. No code from the file is run.

    Parameters
    ----------
    path : the file `model.eyechart` that a run wrote.
    custom : your own features that the model needs, by name, as the config defines them.

    Returns
    -------
    A `Model`, which classifies files with `predict` and arrays with `classify`.

    Raises
    ------
    InputError : if the file is missing or damaged, is in a newer format, or needs a feature that is neither
        in this release nor in `custom`.

    Warns
    -----
    UserWarning : if the file is in format 1, which has no calibration and cannot tell unknown pictures.

    Examples
    --------
    >>> from eyechart.core.home import ROOT
    >>> from eyechart.model import load
    >>> load(ROOT / "tests/fixtures/format-3.eyechart").classes
    ['canvas', 'sand']
    """
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file")
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise InputError(f"it unpacks to over {MAX_BYTES >> 30} GB")
            header = json.loads(arrays[_HEADER].tobytes())
            custom = {**(custom or {}), **_backbones(header)}
            _check_versions(header, custom)
            model: Model = decode_record(header["model"], Model, arrays, custom=custom)
        model.classify(np.zeros(model.shape, np.uint8))  # This fails unless the parts fit together.
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # Damage can surface as anything from a zlib.error to an IndexError.
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{path}: not an eyechart model, or a damaged one ({cause})") from error
    if model.confidence is None:
        message = f"{path} is an earlier model: its scores are uncalibrated, and it cannot tell unknowns"
        warnings.warn(f"{message}. Run eyechart on its images again for one that can.", stacklevel=2)
    return model


def _version(name: str, custom: Custom) -> int | str:
    """A built-in feature's version, a backbone's name and revision, or the file name of a user's feature."""
    if name not in custom:
        return BUILT_IN[name].version
    spec = custom[name]["path"]
    return spec if spec.startswith(HUB) else Path(spec).name


def _backbones(header: dict[str, Any]) -> Custom:
    return {name: {"path": spec} for name, spec in header["features"].items() if str(spec).startswith(HUB)}


def _check_versions(header: dict[str, Any], custom: Custom) -> None:
    if header["format"] > VERSION:
        raise InputError(
            f"written by {header['written_by']} in format {header['format']}, but this release reads formats "
            f"up to {VERSION}; upgrade eyechart"
        )
    for name, version in header["features"].items():
        if isinstance(version, str):
            if name not in custom:
                raise InputError(
                    f"needs your own feature {name!r} ({version}); give its definition with --config"
                )
        elif name not in BUILT_IN or BUILT_IN[name].version != version:
            raise InputError(
                f"needs version {version} of the feature {name}, which this release lacks; upgrade eyechart"
            )
