"""This package frames images and degrades them level by level.

`at_level` loads on first use, since many jobs need only a frame.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eyechart.degrade.single import at_level

__all__ = ["at_level"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.single"), name)
