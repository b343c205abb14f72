"""List a folder of images, taking classes and splits from the names of its subfolders."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from eyechart.data.entries import Entry, Listing, composed
from eyechart.data.masks import find_masks, with_masks
from eyechart.data.splits import ends_in_a_side, sides_of
from eyechart.errors import InputError, some_of
from eyechart.io.filetypes import IMAGE_SUFFIXES, READABLE, kind_of_file

# A camera's raw files and thumbnails look like TIFF and JPEG from within, but are not the picture.
CAMERA_SUFFIXES = {".arw", ".cr2", ".dng", ".nef", ".nrw", ".pef", ".srw", ".3fr", ".erf", ".iiq", ".thm"}
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "lost+found"}
NO_CLASS = {"images", "image", "imgs", "img", "data", "unknown", "unlabeled", "unlabelled", "all"}


def list_folder(folder: Path, class_depth: int | None = None) -> Listing:
    root, skipped, notes = folder.resolve(), Counter[str](), []
    paths = list(walk(root, skipped))
    if masks := find_masks(root, paths):
        paths = [path for path in paths if path not in masks]
        notes.append(f"Taken for masks, and not for images: {some_of(sorted(masks), 3)}.")
    parents = [path.split("/")[:-1] for path in paths]
    splits = _take_splits(parents, root)
    _unwrap_sides(parents, splits)
    if class_depth is None:
        _require_one_level_of_classes(parents, root)
    parents = [names[(class_depth or 1) - 1 :] for names in parents]
    entries = [
        Entry(path, label=composed(names[0]) if names else "", split=split)
        for path, names, split in zip(paths, parents, splits, strict=True)
    ]
    return Listing(root, root, with_masks(entries, masks), dict(sorted(skipped.items())), tuple(notes))


def walk(folder: Path, skipped: Counter[str], above: tuple[Path, ...] = ()) -> Iterator[str]:
    """Yield the images under a folder as sorted relative paths, and count all else in `skipped`."""
    above = (*above, folder.resolve())
    for child in _children(folder):
        suffix = Path(child.name).suffix.lower()
        broken = child.is_symlink() and not Path(child).exists()
        if is_system_name(child.name):
            skipped["hidden and system files"] += 1
        elif (broken or child.is_file()) and _is_image(child.path, suffix):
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


def _is_image(path: str, suffix: str) -> bool:
    with suppress(OSError):
        return suffix in IMAGE_SUFFIXES or (suffix not in CAMERA_SUFFIXES and kind_of_file(path) in READABLE)
    return False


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


def _require_one_level_of_classes(parents: list[list[str]], root: Path) -> None:
    """Folders that all hold the same folders may be severities or cameras, with the classes inside."""
    inside = defaultdict(set)
    for names in filter(None, parents):
        inside[names[0]].add(names[1] if len(names) > 1 else "")
    every = set().union(*inside.values())
    if (
        len(inside) > 1
        and "" not in every
        and all(len(each) > max(len(every) / 2, 1) for each in inside.values())
    ):
        raise InputError(
            f"{root}: {some_of(inside)} hold the same folders, {some_of(sorted(every), 3)}, so they seem to "
            f"be no classes. Give one of them as the data, such as {root / min(inside)}. To take all, set "
            "`class_depth: 2` in a config, or `class_depth: 1` if they are the classes after all."
        )


def _take_splits(parents: list[list[str]], root: Path) -> list[str]:
    """Return the side of each image, as in train/cat or cat/train, and remove that folder from its parents.

    One such name among others is a class, as in car and train, or valid and invalid.
    """
    top = {names[0] for names in parents if names}
    sides = sides_of(top)
    if others := sorted(top - sides.keys()):
        if len(set(sides.values())) > 1:
            raise InputError(
                f"{root}: {some_of(others)} cannot lie beside the train, val and test folders. "
                "Move it away, or list the images in a CSV sheet."
            )
        sides = sides_of({names[1] for names in parents if len(names) > 1})
        if not all(len(names) > 1 and names[1] in sides for names in parents if names):
            return [""] * len(parents)
    return [sides[names.pop(bool(others))] if names else "" for names in parents]


def _unwrap_sides(parents: list[list[str]], splits: list[str]) -> None:
    """Take out a side's lone folder where it is no class, as in train/train/cat, or in test/images."""
    by_side = defaultdict(list)
    for names, split in zip(parents, splits, strict=True):
        by_side[split].append(names)
    by_side.pop("", None)
    for side in by_side.values():
        _unwrap(side, lambda name: name.casefold() in NO_CLASS or ends_in_a_side(name))
    firsts = [{names[0] for names in side if names} for side in by_side.values()]
    if classes := set().union(*(each for each in firsts if len(each) > 1)):
        for side in by_side.values():
            _unwrap(side, lambda name: name not in classes)


def _unwrap(parents: list[list[str]], is_wrapper: Callable[[str], bool]) -> None:
    while all(parents) and len({names[0] for names in parents}) == 1 and is_wrapper(parents[0][0]):
        for names in parents:
            del names[0]
