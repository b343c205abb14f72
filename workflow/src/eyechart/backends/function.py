"""Calling a function from a user's Python file."""

import contextlib
import copy
import functools
import importlib.util
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from eyechart.errors import InputError
from eyechart.settings.specs import split_spec

_LOCK = threading.RLock()  # The working folder and standard output belong to all threads.


@contextlib.contextmanager
def _as_user_code(file: Path, name: str) -> Iterator[None]:
    """Run the user's code in its own folder, off standard output, and blame it for its errors."""
    try:
        with _LOCK, contextlib.chdir(file.parent), contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{name}: {type(error).__name__}: {error}") from error


@functools.cache
def _load_module(file: Path) -> Any:
    sys.dont_write_bytecode = True
    # The file's folder comes first, as when Python runs it, so that `import predict` finds the user's module.
    sys.path.insert(0, str(file.parent))
    spec = importlib.util.spec_from_file_location(f"eyechart_part_{file.stem}", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    with _as_user_code(file, str(file)):
        spec.loader.exec_module(module)
    return module


def load_object(spec: str) -> Any:
    """Return what `FILE.py:NAME` names, which must be callable."""
    file, name = split_spec(spec)
    named = getattr(_load_module(file.resolve()), name, None)
    if not callable(named):
        raise InputError(f"{file.resolve()}: has no function named {name}")
    return named


def load_function(spec: str) -> Callable[..., Any]:
    function, file = load_object(spec), split_spec(spec)[0].resolve()

    def call(images: Any, *arguments: Any) -> Any:
        with _as_user_code(file, f"{spec}, given an array of shape {tuple(images.shape)}"):
            return function(copy.deepcopy(images), *arguments)

    return call
