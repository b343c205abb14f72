"""Moving the outputs of an earlier run out of the way, so that none can pass for this one's."""

from collections.abc import Collection, Iterable
from pathlib import Path

from eyechart.report.contents import MODELS, REPORTS

EARLIER = "earlier"


def set_reports_aside(folder: Path) -> None:
    """They stay in sight, under names such as report.earlier.html, until a run gets as far as its tables."""
    for file in filter(Path.exists, map(folder.joinpath, REPORTS)):
        file.replace(_aside(file))


def put_away_outdated(folder: Path, traits: Collection[str]) -> None:
    """The reports that were set aside, and the models that a run with these traits does not make."""
    unmade = [folder / name for name, trait in MODELS.items() if trait not in traits]
    _put_away(folder, [*(_aside(folder / name) for name in REPORTS), *unmade])


def put_away_older(folder: Path, start: float) -> None:
    """After a failure: the outputs that this run has not got round to."""
    outputs = [
        *map(folder.joinpath, MODELS),
        *folder.glob("tables/*.csv"),
        *folder.glob("figures/*.p[nd][gf]"),
    ]
    _put_away(folder, [file for file in outputs if file.exists() and file.stat().st_mtime < start])


def _aside(file: Path) -> Path:
    return file.with_stem(f"{file.stem}.{EARLIER}")


def _put_away(folder: Path, files: Iterable[Path]) -> None:
    """Into the subfolder `earlier`, where they replace those of the run before."""
    for file in [file for file in files if file.is_file()]:
        target = folder / EARLIER / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
