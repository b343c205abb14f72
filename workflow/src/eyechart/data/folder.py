"""List a folder of images, taking classes and splits from the names of its subfolders."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from eyechart.data.entries import SPLIT_NAMES, Entry, Listing, composed
from eyechart.errors import InputError, some_of

READABLE = {
    ".png",
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".tif",
    ".tiff",
    ".bmp",
    ".webp",
    ".pgm",
    ".ppm",
    ".pnm",
}
# Listed too, so that they end up in the error about unreadable images and not quietly outside the study.
UNREADABLE = {".avif", ".dcm", ".exr", ".gif", ".heic", ".heif", ".jp2", ".jxl", ".tga"}
IMAGE_SUFFIXES = READABLE | UNREADABLE
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "lost+found"}


def list_folder(folder: Path) -> Listing:
    root = folder.resolve()
    skipped: Counter[str] = Counter()
    paths = list(walk(root, skipped))
    parents = [path.split("/")[:-1] for path in paths]
    depth = _split_depth(parents, root)

    entries = []
    for path, names in zip(paths, parents, strict=True):
        split = SPLIT_NAMES[names.pop(depth).casefold()] if depth is not None and names else ""
        entries.append(Entry(path, label=composed(names[0]) if names else "", split=split))
    return Listing(root, root, tuple(entries), dict(sorted(skipped.items())))


def walk(folder: Path, skipped: Counter[str], above: tuple[Path, ...] = ()) -> Iterator[str]:
    """Yield the images under a folder as sorted relative paths, and count all else in `skipped`."""
    above = (*above, folder.resolve())
    for child in _children(folder):
        suffix = Path(child.name).suffix.lower()
        broken = child.is_symlink() and not Path(child).exists()
        if is_system_name(child.name):
            skipped["hidden and system files"] += 1
        elif suffix in IMAGE_SUFFIXES and (broken or child.is_file()):
            yield child.name
        elif broken:
            skipped["broken links"] += 1
        elif not child.is_dir():
            skipped[f"{suffix} files" if suffix else "files without an extension"] += 1
        elif child.is_symlink() and any(seen.is_relative_to(Path(child).resolve()) for seen in above):
            skipped["links that loop"] += 1
        elif inside := list(walk(Path(child), skipped, above)):
            yield from (f"{child.name}/{path}" for path in inside)
        else:
            skipped["folders without images"] += 1


def is_system_name(name: str) -> bool:
    return name.startswith(".") or name.casefold() in SYSTEM_NAMES


def _children(folder: Path) -> list[os.DirEntry[str]]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
        for child in children:
            child.name.encode()
    except OSError as error:
        raise InputError(f"{folder}: the folder cannot be read ({error.strerror})") from error
    except UnicodeEncodeError as error:
        raise InputError(f"{folder}: the name {error.object!r} is not UTF-8; rename it") from error
    return children


def _split_depth(parents: list[list[str]], root: Path) -> int | None:
    """Where split folders lie: 0 for train/cat, 1 for cat/train, None for nowhere.

    One such name among others is a class, as in car and train, or valid and invalid.
    """
    top = {names[0] for names in parents if names}
    others = sorted(name for name in top if name.casefold() not in SPLIT_NAMES)
    if not others:
        return 0
    if len({SPLIT_NAMES[name.casefold()] for name in top.difference(others)}) > 1:
        raise InputError(
            f"{root}: {some_of(others)} cannot lie beside the train, val and test folders. "
            "Move it away, or list the images in a CSV sheet."
        )
    if all(len(names) > 1 and names[1].casefold() in SPLIT_NAMES for names in parents if names):
        return 1
    return None
