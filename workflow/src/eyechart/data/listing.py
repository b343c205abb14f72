"""Find a data set's images and check its classes.

The workflow does this at every start, so it opens no image and needs only the standard library.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from eyechart.data.entries import Entry, Listing, composed
from eyechart.data.folder import IMAGE_SUFFIXES, list_folder, walk
from eyechart.data.sheet import list_sheet
from eyechart.errors import InputError, nearest, some_of

__all__ = [
    "Entry",
    "Listing",
    "check_classes",
    "check_labels",
    "dataset_name",
    "each_image",
    "find_images",
    "list_images",
]

MIN_TRAINING_SOURCES = 2
T = TypeVar("T")


def list_images(data: Path) -> Listing:
    """List a folder with a subfolder per class, or a CSV sheet with the columns `path` and `label`."""
    if data.is_dir():
        return list_folder(data)
    if not data.exists():
        raise InputError(f"{data}: no such folder or file")
    if data.suffix.lower() in IMAGE_SUFFIXES | {".zip", ".tar", ".gz", ".tgz"}:
        raise InputError(f"{data}: expected a folder of images or a CSV sheet, not one image or archive")
    return list_sheet(data)


def dataset_name(data: Path) -> str:
    return re.sub(r"\W+", "-", data.resolve().stem).strip("-") or "data"


def find_images(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and the images at any depth of each folder."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif inside := [path / name for name in walk(path, Counter())]:
            found += inside
        else:
            raise InputError(f"{path}: no images found")
    return found


def each_image(paths: Iterable[Path], work: Callable[[Path], T]) -> list[T]:
    """The result of `work` for each of the images. All bad files are listed in one error."""
    results, faults = [], []
    for path in find_images(paths):
        try:
            results.append(work(path))
        except InputError as fault:
            faults.append(str(fault))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return results


def check_labels(listing: Listing) -> None:
    """Require images, and a label and a split on all of them or on none."""
    if not listing.entries:
        skipped = some_of(f"{kind}: {count}" for kind, count in listing.skipped.items())
        raise InputError(f"{listing.origin}: no images found" + (f" (skipped {skipped})" if skipped else ""))
    for field, folders in (("label", "class folders"), ("split", "split folders")):
        loose = [entry.path for entry in listing.entries if not getattr(entry, field)]
        if 0 < len(loose) < len(listing.entries):
            raise InputError(
                f"{listing.origin}: some images lie outside the {folders}: {some_of(loose)}. "
                "Move them in or away, or list the images in a CSV sheet."
            )


def check_classes(listing: Listing, *, folds: int | None, positive: str | None) -> None:
    """Require classes that can be told apart and, unless `folds` is None, learnt.

    `folds=None` stands for an already trained model, which also takes images without labels.
    """
    check_labels(listing)
    if not listing.labelled:
        if folds is None:
            return
        raise InputError(
            f"{listing.origin}: the images have no labels. Put them in one subfolder per class, "
            "give the sheet a label column, or test a trained model with --model."
        )
    classes = sorted({entry.label for entry in listing.entries})
    if len(classes) == 1:
        raise InputError(
            f"{listing.origin}: found only one class, {classes[0]!r}, and at least two are needed."
            + _wrapper_hint(listing)
        )
    if positive is not None:
        _check_positive(listing, composed(positive), classes)
    if folds is not None:
        _check_sizes(listing, folds, classes)


def _wrapper_hint(listing: Listing) -> str:
    path = listing.entries[0].path
    if listing.origin.is_dir() and path.count("/") > 1 and path.startswith(listing.entries[0].label):
        return f" If its subfolders are the classes, use {listing.root / path.split('/')[0]}."
    return ""


def _check_positive(listing: Listing, positive: str, classes: list[str]) -> None:
    if positive not in classes:
        raise InputError(
            f"{listing.origin}: the positive class {positive!r} is not among {some_of(classes)}. "
            + nearest(positive, classes)
        )
    if len(classes) != 2:
        raise InputError(
            f"{listing.origin}: a positive class needs exactly two classes, and there are {len(classes)}: "
            f"{some_of(classes)}"
        )


def _check_sizes(listing: Listing, folds: int, classes: list[str]) -> None:
    sides = listing.sides()
    if set(sides) == {"test"}:
        raise InputError(
            f"{listing.origin}: all images are held out, so there is nothing to train on. "
            "Add a train split, or test a trained model with --model."
        )
    training = (entry for entry, side in zip(listing.entries, sides, strict=True) if side != "test")
    sizes = Counter(label for label, _ in {(entry.label, entry.group or entry.path) for entry in training})
    needed, purpose = (MIN_TRAINING_SOURCES, "to train on") if any(sides) else (folds, f"for {folds} folds")
    if small := [f"{label!r} has {sizes[label]}" for label in classes if sizes[label] < needed]:
        grouped = any(entry.group not in ("", entry.path) for entry in listing.entries)
        unit = "groups or distinct images" if grouped else "images"
        raise InputError(
            f"{listing.origin}: each class needs at least {needed} {unit} {purpose}, but {some_of(small)}"
        )
