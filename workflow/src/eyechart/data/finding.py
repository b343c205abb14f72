"""Finding the files that the names in a sheet refer to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path, PurePosixPath

from eyechart.data.entries import composed
from eyechart.data.folder import walk
from eyechart.data.masks import find_masks
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of
from eyechart.io.filetypes import IMAGE_SUFFIXES

MOST_ABOVE = 3  # Paths may start from this many folders above the sheet.


class Finder:
    """Finds files by names that may lack their extension or their folders, or come from another machine."""

    def __init__(self, sheet: Path):
        self._sheet, self._root = sheet, sheet.parent.resolve()
        self._folders: dict[PurePosixPath, dict[str, list[str]]] = {}

    def __call__(self, names: Sequence[str]) -> list[str | None]:
        """The path of each name's file from the sheet's folder, or None where no file fits."""
        files = {name: self._find(forward(name)) for name in dict.fromkeys(names) if name}
        claims, taken = defaultdict[str, dict[str, int]](dict), set(files.values())
        is_flat = len({PurePosixPath(forward(name)).parent for name in files}) == 1
        for name, path in ((name, PurePosixPath(forward(name))) for name, file in files.items() if not file):
            if (
                (fit := self._by_tail(path))
                and fit not in taken
                and _may_be(path, PurePosixPath(fit), is_flat)
            ):
                claims[fit][name] = _shared_folders(path, PurePosixPath(fit))
        for (
            fit,
            shared,
        ) in claims.items():  # Of several names that fit one file, only the closest can mean it.
            files |= dict.fromkeys(closest, fit) if len(closest := _highest(shared)) == 1 else {}
        return [files.get(name) for name in names]

    def _by_tail(self, path: PurePosixPath) -> str | None:
        """Find a file whose folder is not here: from above the sheet, or else by the end of its path."""
        for steps, folder in enumerate(self._root.parents[:MOST_ABOVE], 1):
            if not path.is_absolute() and (folder / path).is_file():
                return "../" * steps + str(path)
        if (self._root / path.parent).is_dir():
            return None
        shared = {
            fit: _shared_folders(path, PurePosixPath(fit))
            for fit in self._anywhere.get(composed(path.name), [])
        }
        fits = _highest(shared)
        if len(fits) > 1:
            raise InputError(f"{path} could be {some_of(fits, 3)}. Write its path from the sheet's folder.")
        return fits[0] if fits else None

    def _find(self, name: str) -> str | None:
        for spelling in dict.fromkeys((name, composed(name), unicodedata.normalize("NFD", name))):
            if (self._root / spelling).is_file():
                return spelling
        path = PurePosixPath(name)
        fits = self._stems_in(path.parent).get(composed(path.name), [])
        if not fits and path.name == name:
            fits = self._anywhere.get(composed(name), [])
            fits = [fit for fit in fits if fit.casefold().startswith(self._sheet.stem.casefold())] or fits
        if len(fits) > 1:
            raise InputError(f"{name} could be {some_of(fits, 3)}. Write its path in full.")
        return fits[0] if fits else None

    def _stems_in(self, folder: PurePosixPath) -> dict[str, list[str]]:
        if folder not in self._folders:
            by_stem = self._folders[folder] = defaultdict[str, list[str]](list)
            for file in sorted((self._root / folder).glob("*")):
                if file.suffix.lower() in IMAGE_SUFFIXES:
                    by_stem[composed(file.stem)].append(str(folder / file.name))
        return self._folders[folder]

    @cached_property
    def _anywhere(self) -> dict[str, list[str]]:
        paths, by_name = list(walk(self._root, Counter())), defaultdict(list)
        for path in map(PurePosixPath, sorted(set(paths) - find_masks(self._root, paths))):
            for key in {path.name, path.stem}:
                by_name[composed(key)].append(str(path))
        return by_name


def _may_be(path: PurePosixPath, file: PurePosixPath, is_flat: bool) -> bool:
    """A folder may have been renamed if it is the sheet's only one. Otherwise its name tells images apart."""
    if _shared_folders(path, file) or not file.parent.name:
        return True
    return is_flat and not (side_of(path.parent.name) or side_of(file.parent.name))


def _highest(counts: dict[str, int]) -> list[str]:
    return [name for name, count in counts.items() if count == max(counts.values())]


def _shared_folders(*paths: PurePosixPath) -> int:
    """Count the folders that two paths have in common, from their files upwards."""
    pairs = zip(*(composed(str(path.parent)).split("/")[::-1] for path in paths), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def forward(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).as_posix()
