"""List the images that a sheet names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from eyechart.data.entries import ONE_LABEL, Entry, Listing, composed
from eyechart.data.finding import Finder, forward
from eyechart.data.header import PATH_NAMES, choose_columns, tidied
from eyechart.data.masks import masks_near, with_masks
from eyechart.data.one_hot import with_one_hot_labels
from eyechart.data.rows import SEVERAL, as_whole, read_rows
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of

_BOXES = {"xmin", "x_min", "bbox", "bboxes", "boxes", "objects"}


def list_sheet(sheet: Path, named: Mapping[str, str], wants_labels: bool = True) -> Listing:
    """List a sheet's images. `named` gives its own names for the columns path, label and so on.

    Unless it `wants_labels`, it asks only about a column that plainly holds some.
    """
    rows, finder = read_rows(sheet, [tidied(named["path"])] if "path" in named else PATH_NAMES), Finder(sheet)
    try:
        columns = with_one_hot_labels(rows) if wants_labels and "label" not in named else rows.columns
        if columns.keys() & _BOXES and "label" not in (*named, *columns):
            raise InputError(ONE_LABEL)
        chosen = choose_columns(columns, named, finder, wants_labels)
        if twice := [name for name in chosen.values() if list(map(tidied, rows.header)).count(name) > 1]:
            raise InputError(f"the header names the column {twice[0]} more than once")
        by_role = {role: columns.get(chosen.get(role, "?"), [""] * len(rows.lines)) for role in Entry._fields}
        files, by_role["label"] = (
            finder(by_role["path"]),
            _single(by_role["label"], by_role["path"] if columns.keys() & _BOXES else ()),
        )
        by_role["mask"] = [
            file or name * (not _is_nothing(name))
            for file, name in zip(finder(by_role["mask"]), by_role["mask"], strict=True)
        ]
    except InputError as error:
        raise InputError(f"{sheet}: {error}") from None
    cells = zip(rows.lines, files, *by_role.values(), strict=True)
    entries = {line: _entry(f"{sheet}, line {line}", *row) for line, *row in cells}
    _check_filled(sheet, entries)
    _check_one_label_each(sheet, list(entries.values()))
    root, listed = sheet.parent.resolve(), _with_one_spelling(list(entries.values()))
    if "mask" not in (*chosen, *named):
        listed = with_masks(listed, masks_near(root, [entry.path for entry in listed]))
    return Listing(root / sheet.name, root, listed, rows.skipped)


def _single(labels: list[str], boxed: Sequence[str]) -> list[str]:
    """Refuse labels that are lists of others, and images with several boxes. Whole numbers lose a `.0`."""
    combined = _lists_of_labels(set(labels), r"\s*[,;|]\s*")
    if len(spaced := _lists_of_labels(set(labels), " ")) > max(len(set(labels)) / 2, 2):
        combined = spaced  # One class may well be called by the names of two others.
    if SEVERAL in labels or len(set(boxed)) < len(boxed) or combined:
        example = (
            f", such as {min(combined)!r}. If that is one class, join its words with _" if combined else ""
        )
        raise InputError(ONE_LABEL + example)
    numbers = {label: as_whole(label) for label in set(labels) if label and not _is_nothing(label)}
    if len(numbers) < 2 or None in numbers.values():
        return labels
    return [numbers.get(label) or "" for label in labels]


def _is_nothing(cell: str) -> bool:
    """What people and spreadsheets write in place of a number or a file."""
    return cell.casefold() in ("-", "nan", "none", "null", "na", "n/a") or cell.startswith("#")


def _lists_of_labels(labels: set[str], separator: str) -> list[str]:
    """Find the labels that are written as lists, or are made up of other labels."""
    parts = {label: set(re.split(separator, label)) for label in labels}
    is_python = re.compile(r"\[.*,.*\]").fullmatch
    return [
        label for label in labels if len(parts[label]) > 1 and (parts[label] <= labels or is_python(label))
    ]


def _entry(where: str, file: str | None, path: str, label: str, group: str, split: str, mask: str) -> Entry:
    if not path:
        raise InputError(f"{where}: the path is empty")
    if "\n" in path + label + group:
        raise InputError(f"{where}: a path, label or group holds a line break")
    if split and not side_of(split):
        raise InputError(f"{where}: the split is {split!r}, but must be train, val or test")
    return Entry(file or forward(path), _name(label), _name(group), side_of(split) or "", mask)


def _name(cell: str) -> str:
    return composed(cell).replace("\N{NO-BREAK SPACE}", " ")


def _with_one_spelling(entries: Sequence[Entry]) -> tuple[Entry, ...]:
    """Give each group one spelling, so that `Part 0` and `part  0` are the same group."""
    spellings: dict[str, str] = {}
    return tuple(
        each._replace(group=spellings.setdefault(" ".join(each.group.casefold().split()), each.group))
        for each in entries
    )


def _check_one_label_each(sheet: Path, entries: Sequence[Entry]) -> None:
    """A stray conflict is reported among the duplicates. Several are a row for each label."""
    counts = Counter(path for path, _ in {(entry.path, entry.label) for entry in entries})
    if len(several := sorted(path for path, count in counts.items() if count > 1)) > 2:
        raise InputError(f"{sheet}: {ONE_LABEL}: {some_of(several, 3)}")


def _check_filled(sheet: Path, entries: dict[int, Entry]) -> None:
    for column in ("label", "split"):
        empty = [line for line, entry in entries.items() if not getattr(entry, column)]
        if 0 < len(empty) < len(entries):
            raise InputError(f"{sheet}: the {column} is empty on line {some_of(empty)}")
