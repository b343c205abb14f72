"""An eye test for image classifiers.

`eyechart.test` and the subpackages load on first use, so that a job pays only for the imports it needs.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eyechart.api import Result, test

__all__ = ["Result", "test"]
__version__ = "0.3.0"


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(importlib.import_module(f"{__name__}.api"), name)
    if importlib.util.find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
