"""List the images named in a CSV sheet, as people and spreadsheets write one."""

import csv
import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from eyechart.data.entries import SPLIT_NAMES, Entry, Listing, composed
from eyechart.errors import InputError, some_of

DELIMITERS = ",;\t|"
LABEL_SYNONYMS = ("class", "classes", "class_name", "category", "target")
FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


def list_sheet(sheet: Path) -> Listing:
    root = sheet.parent.resolve()
    lines = _read_lines(sheet)
    start, delimiter = _find_header(sheet, lines)
    (_, first), *rows = _rows(sheet, lines, start, delimiter)
    header = _names(first)
    _check_header(sheet, header)

    titles = sum(bool(line.strip(DELIMITERS + ' "\n')) for line in lines[:start])
    skipped = Counter({"rows above the header": titles})
    entries = {}
    for line, cells in rows:
        if _names(cells) == header:
            skipped["repeated headers"] += 1
        else:
            entries[line] = _entry(cells, header, root, where=f"{sheet}, line {line}")
    _check_filled(sheet, entries)
    return Listing(root / sheet.name, root, tuple(entries.values()), dict(+skipped))


def _read_lines(sheet: Path) -> list[str]:
    try:
        with sheet.open(encoding="utf-8-sig") as file:
            return file.readlines()
    except UnicodeDecodeError as error:
        raise InputError(f'{sheet}: not a UTF-8 text file. Save the sheet as "CSV UTF-8".') from error
    except OSError as error:
        raise InputError(f"{sheet}: the sheet cannot be read ({error.strerror})") from error


def _find_header(sheet: Path, lines: list[str]) -> tuple[int, str]:
    """The index of the first line that names the column `path`, and the delimiter that reveals it."""
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            if any(cell.strip().strip('"').strip().casefold() == "path" for cell in line.split(delimiter)):
                return index, delimiter
    first = next((line.strip() for line in lines if line.strip()), "")
    found = f"It starts with {first[:80]!r}." if first else "The file is empty."
    raise InputError(f"{sheet}: no header with the columns path and label. {found}")


def _rows(sheet: Path, lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the tidied cells of each row that is not empty."""
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            cells = [FORMULA_GUARD.sub("", cell.strip()) for cell in row]
            if any(cells):
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{sheet}, line {line}: a quote is left open or is followed by text ({error})"
        ) from error


def _names(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _check_header(sheet: Path, header: list[str]) -> None:
    """Refuse a header whose labels, groups or split would be overlooked."""
    unused = [name for name in header if name not in Entry._fields]
    for column in Entry._fields:
        if header.count(column) > 1:
            raise InputError(f"{sheet}: the header names the column {column} more than once")
        lookalikes = difflib.get_close_matches(column, unused, cutoff=0.75)
        if column == "label":
            lookalikes += [name for name in unused if name in LABEL_SYNONYMS]
        if lookalikes and column not in header:
            raise InputError(
                f"{sheet}: the header has {lookalikes[0]!r} but no {column!r}. Rename or remove that column."
            )


def _entry(cells: list[str], header: list[str], root: Path, where: str) -> Entry:
    if any(cells[len(header) :]):
        raise InputError(
            f"{where}: {len(cells)} cells under a header of {len(header)}. "
            "Put quotes around a cell that holds the delimiter."
        )
    row = dict(zip(header, cells, strict=False))
    path, label, group, split = (row.get(column, "") for column in Entry._fields)
    if not path:
        raise InputError(f"{where}: the path is empty")
    if re.search(r"[\n\0]", path + label + group):
        raise InputError(f"{where}: a path, label or group holds a line break or a null byte")
    if split and split.casefold() not in SPLIT_NAMES:
        raise InputError(f"{where}: the split is {split!r}, but must be train, val or test")
    return Entry(
        _as_on_disk(path, root), composed(label), composed(group), SPLIT_NAMES.get(split.casefold(), "")
    )


def _as_on_disk(path: str, root: Path) -> str:
    """The path with forward slashes, and with its accents spelt as the file's are."""
    path = PurePosixPath(path.replace("\\", "/")).as_posix()
    if path.isascii():
        return path
    spellings = (path, composed(path), unicodedata.normalize("NFD", path))
    return next((spelling for spelling in spellings if (root / spelling).exists()), path)


def _check_filled(sheet: Path, entries: dict[int, Entry]) -> None:
    for column in ("label", "split"):
        empty = [line for line, entry in entries.items() if not getattr(entry, column)]
        if 0 < len(empty) < len(entries):
            raise InputError(f"{sheet}: the {column} is empty on line {some_of(empty)}")
