"""Read and write the files that pass between rules. A file appears either whole or not at all."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

T = TypeVar("T")
PathLike = str | Path


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a hidden sibling to write to, which takes the place of `path` on success."""
    target = Path(path)
    partial = target.with_name(f".{target.name}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_arrays(path: PathLike, arrays: Iterable[tuple[str, np.ndarray]], *, compress: bool = False) -> None:
    """Stream named arrays into an archive for `numpy.load`, holding one at a time.

    Equal arrays give equal bytes.
    """
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, array in arrays:
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            with archive.open(entry, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, np.asarray(array), allow_pickle=False)


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: PathLike, content: Any) -> None:
    """Write plain values, dataclasses or settings."""
    text = json.dumps(to_jsonable_python(content), indent=2, ensure_ascii=False, allow_nan=False)
    write_text(path, text + "\n")


def read_json(path: PathLike, kind: type[T]) -> T:
    """Read a file back as the type that was written."""
    return TypeAdapter(kind).validate_json(Path(path).read_bytes())
