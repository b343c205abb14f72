"""Find a data set's images and check its classes.

The workflow does this at every start, so it imports little, and decodes only a few suspected masks.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from eyechart.data.entries import Entry as Entry
from eyechart.data.entries import Listing, composed
from eyechart.data.folder import NO_CLASS, list_folder, walk
from eyechart.data.header import NONE
from eyechart.data.metadata import with_metadata
from eyechart.data.sheet import list_sheet
from eyechart.data.unread import require_no_unread_labels
from eyechart.errors import InputError, collected, nearest, some_of
from eyechart.io.filetypes import IMAGE_SUFFIXES

MIN_TRAINING_SOURCES = 2
GOOD_HINT = " If one class holds good parts, name it with --good: defects may then be few or none."
_SHARD = re.compile(r"(part|shard|chunk|batch|images?)[ _-]?\d+", re.IGNORECASE)
ARRAYS = (".npy", ".npz")
_USE_PYTHON = (
    "NumPy files, such as those of CIFAR-10-C, are tested from Python: "
    'eyechart.test(model, (numpy.load("images.npy"), numpy.load("labels.npy")))'
)


def list_images(
    data: Path,
    columns: Mapping[str, str] | None = None,
    class_depth: int | None = None,
    wants_labels: bool = True,
) -> Listing:
    """List a folder with a subfolder per class, or a sheet, whose `columns` may have other names.

    If it `wants_labels`, it raises an error rather than pass over what may be some.
    """
    columns = columns or {}
    if not data.exists():
        raise InputError(f"{data}: no such folder or file")
    if data.suffix.lower() in ARRAYS and data.is_file():
        raise InputError(f"{data}: {_USE_PYTHON}")
    if data.is_dir():
        listing = list_folder(data, class_depth)
        listing = with_metadata(listing, columns, wants_labels and not _has_classes(listing))
        if wants_labels and not _has_classes(listing) and columns.get("label") != NONE:
            require_no_unread_labels(listing)
        return _without_unlabelled_sides(listing)
    if data.suffix.lower() in IMAGE_SUFFIXES | {".zip", ".tar", ".gz", ".tgz"}:
        raise InputError(f"{data}: expected a folder of images or a CSV sheet, not one image or archive")
    if data.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{data}: this is a workbook. Save its sheet as CSV.")
    return list_sheet(data, columns, wants_labels)


def list_field(field: Path, path_column: str | None) -> Listing:
    """List the pictures of a field. Its sheet may lack the other columns of the data's."""
    return list_images(field, {"path": path_column} if path_column else {}, class_depth=1, wants_labels=False)


def _has_classes(listing: Listing) -> bool:
    labels = {entry.label for entry in listing.entries} - {""}
    is_wrapper = len(labels) == 1 and min(labels).casefold() in NO_CLASS
    return not (is_wrapper or all(map(_SHARD.fullmatch, labels)))


def _without_unlabelled_sides(listing: Listing) -> Listing:
    """Drop sides without labels, such as a competition's test images, which cannot be used in any way."""
    labelled = {entry.split for entry in listing.entries if entry.label}
    bare = {entry.split for entry in listing.entries if entry.split and entry.split not in labelled}
    if not labelled or not bare:
        return listing
    kept = tuple(entry for entry in listing.entries if entry.split not in bare)
    count, sides = len(listing.entries) - len(kept), " and ".join(sorted(bare))
    note = f"Left out, as they have no labels: the {count} {sides} images."
    return replace(listing, entries=kept, notes=(*listing.notes, note))


def dataset_name(data: Path) -> str:
    return re.sub(r"\W+", "-", data.resolve().stem).strip("-") or "data"


def find_images(paths: Iterable[Path]) -> list[Path]:
    """Files as given, and the images at any depth of each folder."""
    files = []
    for path in paths:
        images = [path / name for name in walk(path, Counter())] if path.is_dir() else [path]
        if not images:
            raise InputError(f"{path}: no images found")
        files += images
    return files


def images_in(paths: Iterable[Path], faults: list[str]) -> Iterator[Path]:
    """The files, and the images in the folders. A path that holds none adds to the `faults`."""
    for path in paths:
        with collected(faults):
            yield from find_images([path])


def check_labels(listing: Listing) -> None:
    """Require images, and a label and a split on all of them or on none."""
    if not listing.entries and any(f"{suffix} files" in listing.skipped for suffix in ARRAYS):
        raise InputError(f"{listing.origin}: no images found. {_USE_PYTHON}")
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


def check_classes(
    listing: Listing, *, folds: int | None, positive: str | None, good: str | None = None
) -> None:
    """Require classes that can be told apart and, unless `folds` is None, learnt.

    `folds=None` stands for an already trained model, which also takes images without labels. Beside a `good`
    class, the others may be small or absent.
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
    if good is not None:
        _check_named(listing, "good", good, classes)
    if len(classes) == 1 and not (good and folds):
        raise InputError(
            f"{listing.origin}: found only one class, {classes[0]!r}, and at least two are needed."
            + (_wrapper_hint(listing) or GOOD_HINT * bool(folds))
        )
    if positive is not None:
        _check_positive(listing, composed(positive), classes)
    if folds is not None:
        _check_sizes(listing, folds, good, classes)


def _wrapper_hint(listing: Listing) -> str:
    path = listing.entries[0].path
    if listing.origin.is_dir() and path.count("/") > 1 and path.startswith(listing.entries[0].label):
        return f" If its subfolders are the classes, use {listing.root / path.split('/')[0]}."
    return ""


def _check_named(listing: Listing, role: str, name: str, classes: list[str]) -> None:
    if name not in classes:
        raise InputError(
            f"{listing.origin}: the {role} class {name!r} is not among {some_of(classes)}. "
            + nearest(name, classes)
        )


def _check_positive(listing: Listing, positive: str, classes: list[str]) -> None:
    _check_named(listing, "positive", positive, classes)
    if len(classes) != 2:
        raise InputError(
            f"{listing.origin}: a positive class needs exactly two classes, and there are {len(classes)}: "
            f"{some_of(classes)}"
        )


def training_sizes(listing: Listing) -> Counter[str]:
    """Count the groups of each class that are not held out. An image without a group is one."""
    training = (entry for entry, side in zip(listing.entries, listing.sides(), strict=True) if side != "test")
    return Counter(label for label, _ in {(entry.label, entry.group or entry.path) for entry in training})


def _check_sizes(listing: Listing, folds: int, good: str | None, classes: list[str]) -> None:
    sides = listing.sides()
    if set(sides) == {"test"}:
        raise InputError(
            f"{listing.origin}: all images are held out, so there is nothing to train on. "
            "Add a train split, or test a trained model with --model."
        )
    sizes, needed, purpose = training_sizes(listing), folds, f"for {folds} folds"
    if any(sides) and not good:
        needed, purpose = MIN_TRAINING_SOURCES, "to train on"
    classes, who = ([good], "the good class") if good else (classes, "each class")
    if small := [f"{label!r} has {sizes[label]}" for label in classes if sizes[label] < needed]:
        grouped = any(entry.group not in ("", entry.path) for entry in listing.entries)
        unit = "groups or distinct images" if grouped else "images"
        raise InputError(
            f"{listing.origin}: {who} needs at least {needed} {unit} {purpose}, but {some_of(small)}. "
            "They must show distinct parts: pictures of one part count once." + GOOD_HINT * (not good)
        )
