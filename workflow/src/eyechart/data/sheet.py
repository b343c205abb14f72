"""List the images named in a CSV sheet, as people and spreadsheets write one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from eyechart.data.entries import Entry, Listing, composed
from eyechart.data.finding import Finder, forward
from eyechart.data.header import PATH_NAMES, choose_columns, tidied
from eyechart.data.masks import masks_near, with_masks
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of
from eyechart.io.filetypes import read_text

DELIMITERS = ",;\t|"
FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


class NoHeader(InputError):
    """The file is text, but names no column of images."""


def list_sheet(sheet: Path, named: Mapping[str, str]) -> Listing:
    """List a sheet's images. `named` gives its own names for the columns path, label and so on."""
    try:
        lines = io.StringIO(read_text(sheet), newline=None).readlines()
    except OSError as error:
        raise InputError(f"{sheet}: the sheet cannot be read ({error.strerror})") from error
    start, delimiter = _find_header(sheet, lines, [tidied(named["path"])] if "path" in named else PATH_NAMES)
    (_, first), *body = _rows(sheet, lines, start, delimiter)
    header = list(map(tidied, first))
    rows = {line: cells for line, cells in body if list(map(tidied, cells)) != header}
    titles = sum(bool(line.strip(DELIMITERS + ' "\n')) for line in lines[:start])
    skipped = Counter({"rows above the header": titles, "repeated headers": len(body) - len(rows)})

    columns, finder = _columns(sheet, header, rows), Finder(sheet)
    try:
        chosen = choose_columns(columns, named, finder)
        if twice := [name for name in chosen.values() if header.count(name) > 1]:
            raise InputError(f"the header names the column {twice[0]} more than once")
        files = finder(columns[chosen["path"]])
        if "mask" in chosen:
            names = columns[chosen["mask"]]
            columns[chosen["mask"]] = [file or name for file, name in zip(finder(names), names, strict=True)]
    except InputError as error:
        raise InputError(f"{sheet}: {error}") from None
    by_role = [columns.get(chosen.get(role, "?"), [""] * len(rows)) for role in Entry._fields]
    cells = zip(rows, files, *by_role, strict=True)
    entries = {line: _entry(f"{sheet}, line {line}", *row) for line, *row in cells}
    _check_filled(sheet, entries)
    root = sheet.parent.resolve()
    listed = _with_one_spelling(list(entries.values()))
    if "mask" not in (*chosen, *named):
        listed = with_masks(listed, masks_near(root, [entry.path for entry in listed]))
    return Listing(root / sheet.name, root, listed, dict(+skipped))


def _find_header(sheet: Path, lines: list[str], names: Sequence[str]) -> tuple[int, str]:
    """The index of the first line that names a column of images, and the delimiter that reveals it."""
    for wanted in (names[:1], names):  # A title may well hold the word image.
        for index, line in enumerate(lines):
            for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
                if any(tidied(cell) in wanted for cell in line.split(delimiter)):
                    return index, delimiter
    first = next((line.strip() for line in lines if line.strip()), "")
    hint = f"It starts with {first[:80]!r}." if first else "The file is empty."
    raise NoHeader(f"{sheet}: no header with the columns {names[0]} and label. {hint}")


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


def _columns(sheet: Path, header: list[str], rows: Mapping[int, list[str]]) -> dict[str, list[str]]:
    for line, cells in rows.items():
        if any(cells[len(header) :]):
            raise InputError(
                f"{sheet}, line {line}: {len(cells)} cells under a header of {len(header)}. "
                "Put quotes around a cell that holds the delimiter."
            )
    padded = [cells + [""] * (len(header) - len(cells)) for cells in rows.values()]
    return {name: [cells[place] for cells in padded] for place, name in enumerate(header)}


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


def _check_filled(sheet: Path, entries: dict[int, Entry]) -> None:
    for column in ("label", "split"):
        empty = [line for line, entry in entries.items() if not getattr(entry, column)]
        if 0 < len(empty) < len(entries):
            raise InputError(f"{sheet}: the {column} is empty on line {some_of(empty)}")
