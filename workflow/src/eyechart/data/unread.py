"""A folder without classes may hold its labels in a file that we do not read unasked."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from eyechart.data.entries import Listing
from eyechart.data.folder import is_system_name
from eyechart.data.header import NONE, PATH_NAMES
from eyechart.data.rows import RECORDS, read_rows
from eyechart.errors import InputError, some_of
from eyechart.io.filetypes import read_text

TEXTS = (".csv", ".tsv", ".txt", ".lst", ".xml", ".yaml", ".yml", *RECORDS)
WORKBOOKS = (".xls", ".xlsx", ".ods", ".mat")
_OTHER_ROLES = ("group", "split", "width", "height")
MOST_BYTES = 2**28
SHORTEST_STEM = 5  # A shorter name without its ending could be any word or number.


def require_no_unread_labels(listing: Listing) -> None:
    images = [PurePosixPath(entry.path) for entry in listing.entries]
    stems, remedy = (
        {image.stem for image in images},
        f"To do without labels, set `columns: {{label: {NONE}}}` in a config.",
    )
    files = sorted(_other_files(listing.root)) if images else []
    if len(twins := [file for file in files if file.stem in stems]) > len(images) / 2:
        names = some_of((file.relative_to(listing.root) for file in twins), 2)
        raise InputError(
            f"{listing.origin}: it has no classes, but a file for each image: {names}. eyechart takes no "
            f"boxes, and one class for each image from a folder or a sheet. {remedy}"
        )
    words = {image.name for image in images} | {stem for stem in stems if len(stem) >= SHORTEST_STEM}
    if naming := [file for file in files if file.stem not in stems and _names_images(file, words, stems)]:
        raise InputError(
            f"{listing.origin}: it has no classes, but {some_of(naming, 3)} may hold its labels. If so, "
            f"give that as the data, saved as CSV if need be. {remedy}"
        )


def _other_files(root: Path) -> Iterator[Path]:
    for file in root.rglob("*"):
        is_hidden = any(map(is_system_name, file.relative_to(root).parts))
        if file.suffix.lower() in TEXTS + WORKBOOKS and not is_hidden and file.is_file():
            yield file


def _names_images(file: Path, words: set[str], stems: set[str]) -> bool:
    if file.suffix.lower() in WORKBOOKS or file.stat().st_size > MOST_BYTES:
        return True
    with suppress(InputError):
        columns = read_rows(file, PATH_NAMES).columns
        cells = (cell.replace("\\", "/") for name in PATH_NAMES for cell in columns.get(name, ()))
        if any(PurePosixPath(cell).stem in stems or cell in stems for cell in cells):
            return any(
                any(cells) for name, cells in columns.items() if name not in (*PATH_NAMES, *_OTHER_ROLES)
            )
    with suppress(InputError, OSError):
        text = read_text(file)
        first_cells = {re.split(r"[,;\t ]", line, maxsplit=1)[0].strip('"') for line in text.splitlines()}
        return (
            len(words.intersection(re.split(r"[^\w.-]+", text))) > 1
            or len(stems & first_cells) > len(stems) / 2
        )
    return False
