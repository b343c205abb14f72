"""Reading the cells of a sheet: CSV as people and spreadsheets write it, a bare list, JSON or Parquet."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eyechart.data.entries import ONE_LABEL
from eyechart.data.header import PATH_NAMES, tidied
from eyechart.data.splits import side_of
from eyechart.errors import InputError
from eyechart.io.filetypes import IMAGE_SUFFIXES, read_text

DELIMITERS = ",;\t|"
FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")
RECORDS = (".jsonl", ".ndjson", ".json", ".parquet")
SEVERAL = "\0"  # This stands for a cell that holds several values.
_ENDINGS = "|".join(map(re.escape, IMAGE_SUFFIXES))
_LISTED = re.compile(rf'"?([^,;|\t]+?(?:{_ENDINGS}))"?(?:[\s,;|]+"?(.*?)"?)?', re.IGNORECASE)


class NoHeader(InputError):
    """The file is text, but names no column of images."""


class Rows(NamedTuple):
    header: list[str]  # Each name as it is written. `columns` has them tidied.
    columns: dict[str, list[str]]
    lines: list[int]
    skipped: dict[str, int]


def read_rows(sheet: Path, path_names: Sequence[str]) -> Rows:
    """`path_names` are those that the column of the images may have."""
    try:
        if sheet.suffix.lower() in RECORDS:
            return _of_records(sheet, _records(sheet), path_names)
        lines = io.StringIO(read_text(sheet), newline=None).readlines()
    except OSError as error:
        raise InputError(f"{sheet}: the sheet cannot be read ({error.strerror or error})") from error
    return _of_list(sheet, lines) or _of_csv(sheet, lines, path_names)


def _records(sheet: Path) -> dict[int, Any]:
    """Return each record by its line, or by its place."""
    if sheet.suffix.lower() == ".parquet":
        from pyarrow import ArrowException, parquet  # Slow to import.

        try:
            file = parquet.ParquetFile(sheet)
            if any(column.path.endswith(".bytes") for column in file.schema):
                raise InputError(
                    f"{sheet}: it holds the images themselves. Load it with datasets, for eyechart.test"
                )
            return dict(enumerate(file.read().to_pylist(), 1))
        except ArrowException as error:
            raise InputError(f"{sheet}: not a Parquet file, or a damaged one ({error})") from error
    text, records = read_text(sheet), dict[int, Any]()
    for line, part in enumerate(
        [text] if sheet.suffix.lower() == ".json" else re.split(r"\r\n?|\n", text), 1
    ):
        try:
            records |= {line: json.loads(part)} if part.strip() else {}
        except json.JSONDecodeError as error:
            raise InputError(
                f"{sheet}, line {line + error.lineno - 1}: this is not JSON ({error.msg})"
            ) from error
    if sheet.suffix.lower() != ".json" or not records:
        return records
    if isinstance(records[1], Mapping) and "annotations" in records[1]:
        raise InputError(f"{sheet}: {ONE_LABEL}")
    return dict(enumerate(_as_objects(records[1]), 1))


def _as_objects(content: Any) -> list[Any]:
    """JSON may list objects or pairs, map files to classes or classes to files, and wrap any of these."""
    if isinstance(content, list):
        return [
            {"path": each[0], "label": each[1]} if isinstance(each, list) and len(each) == 2 else each
            for each in content
        ]
    if not isinstance(content, Mapping):
        return [content]
    if len(content) == 1 and isinstance(inner := next(iter(content.values())), list | Mapping):
        return _as_objects(inner)
    if all(
        isinstance(files, list) and all(_LISTED.fullmatch(str(file)) for file in files)
        for files in content.values()
    ):
        return [{"path": file, "label": label} for label, files in content.items() for file in files]
    return [
        {"path": path, **(each if isinstance(each, Mapping) else {"label": each})}
        for path, each in content.items()
    ]


def _of_records(sheet: Path, records: Mapping[int, Any], path_names: Sequence[str]) -> Rows:
    if odd := [line for line, record in records.items() if not isinstance(record, Mapping)]:
        raise InputError(f"{sheet}, line {odd[0]}: expected an object with a {path_names[0]} and a label")
    header = list(dict.fromkeys(key for record in records.values() for key in record))
    columns = {tidied(key): [_text(record.get(key)) for record in records.values()] for key in header}
    if not columns.keys() & set(path_names):
        raise NoHeader(f"{sheet}: no key is called {path_names[0]} or file_name")
    return Rows(header, columns, list(records), {})


def _text(value: Any) -> str:
    if isinstance(value, list) and len(value) < 2:
        return _text(value[0]) if value else ""
    if isinstance(value, list | Mapping):
        return SEVERAL
    return "" if value is None or value != value else str(value).strip()


def _of_list(sheet: Path, lines: list[str]) -> Rows | None:
    """Read lines of a path and a label, if there is no header."""
    filled = {
        line: text.strip()
        for line, text in enumerate(lines, 1)
        if text.strip(DELIMITERS + " \n") and text[0] != "#"
    }
    if (
        (words := next(iter(filled.values()), "").split())
        and tidied(words[0]) in PATH_NAMES
        and words[1:] == ["label"]
    ):
        del filled[min(filled)]
    matches = {line: _LISTED.fullmatch(text) for line, text in filled.items()}
    if not next(iter(matches.values()), None) or 2 * sum(map(bool, matches.values())) <= len(matches):
        return None
    if odd := [line for line, match in matches.items() if not match]:
        raise InputError(f"{sheet}, line {odd[0]}: expected an image and its label, as on the other lines")
    paths, labels = (
        [(match[group] or "").strip(DELIMITERS + " ") for match in matches.values() if match]
        for group in (1, 2)
    )
    if crowded := [line for line, label in zip(matches, labels, strict=True) if _is_crowded(label)]:
        raise InputError(
            f"{sheet}, line {crowded[0]}: more than a label follows the image. Add a header that names the "
            "columns"
        )
    return Rows(["path", "label"], {"path": paths, "label": labels}, list(matches), {})


def _is_crowded(label: str) -> bool:
    """A class may be several words, but a split or a box after it is a column of its own."""
    *first, last = label.split() or [""]
    return bool(re.search(r"[,;|\t]|(^| )[\d.]+ [\d.]+$", label) or (first and side_of(last)))


def _of_csv(sheet: Path, lines: list[str], path_names: Sequence[str]) -> Rows:
    start, delimiter = _find_header(sheet, lines, path_names)
    (_, first), *body = _rows(sheet, lines, start, delimiter)
    header = list(map(tidied, first))
    rows = {line: cells for line, cells in body if list(map(tidied, cells)) != header}
    titles = sum(bool(line.strip(DELIMITERS + ' "\n')) for line in lines[:start])
    skipped = Counter({"rows above the header": titles, "repeated headers": len(body) - len(rows)})
    return Rows(first, _columns(sheet, header, rows), list(rows), dict(+skipped))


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


def as_whole(cell: str) -> str | None:
    """Return a whole number without what a program has put after it, as in 1.0, 1,0 or 1.0e+00."""
    cell = unicodedata.normalize("NFKC", cell)
    if re.fullmatch(r"-?\d+", cell):
        return cell
    number = re.fullmatch(r"-?\d+(,0{1,2}|\.\d*)?(e[+-]\d\d)?", cell, re.IGNORECASE) and float(
        cell.replace(",", ".")
    )
    return str(int(number)) if number is not None and number.is_integer() else None
