"""Moving the outputs of an earlier run out of the way, so that none can pass for this one's."""

from collections.abc import Iterable
from pathlib import Path

EARLIER = "earlier"


def put_away(folder: Path, files: Iterable[Path]) -> None:
    """Into the subfolder `earlier`, where they replace those of the run before."""
    for file in [file for file in files if file.is_file()]:
        target = folder / EARLIER / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
