"""Finding the files that the names in a sheet refer to."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from eyechart.data.entries import composed
from eyechart.data.folder import walk
from eyechart.data.masks import find_masks
from eyechart.errors import InputError, some_of
from eyechart.io.filetypes import IMAGE_SUFFIXES


class Finder:
    """Finds files by names that may lack their extension and, as on Kaggle, their folders."""

    def __init__(self, sheet: Path):
        self._sheet, self._root = sheet, sheet.parent.resolve()
        self._folders: dict[PurePosixPath, dict[str, list[str]]] = {}

    def __call__(self, names: Sequence[str]) -> list[str | None]:
        """The path of each name's file from the sheet's folder, or None where no file fits."""
        return [self._find(forward(name)) if name else None for name in names]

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


def forward(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).as_posix()
