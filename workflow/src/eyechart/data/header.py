"""Choosing the columns of a sheet that hold the paths, labels, groups and split.

A column that plainly holds one of these is never ignored in silence.
"""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from eyechart.data.splits import side_of
from eyechart.errors import InputError, nearest
from eyechart.io.filetypes import IMAGE_SUFFIXES

Columns = Mapping[str, Sequence[str]]  # The cells of each column, by its name in lower case.
Find = Callable[[Sequence[str]], Sequence[str | None]]  # It gives the file that each cell names, if any.

NONE = "none"
PATH_NAMES = (
    *("path", "file_name", "filename", "file", "filepath", "file_path"),
    *("image", "image_path", "image_name", "image_id", "img", "id"),
)
MASK_NAMES = ("mask", "mask_path", "mask_file", "mask_name", "mask_filename")
_NO_LABELS = ("", "width", "height", "group", "split", *PATH_NAMES, *MASK_NAMES)
_LABEL = re.compile(r"class(es|_?name|_?id)?|category|target")
_SOURCES = (
    "patient|subject|person|participant|animal|video|clip|session|specimen|slide|case|study|series|lesion|"
    "part|sample|scene|batch|lot|serial|wafer"
)
_GROUP = re.compile(rf"({_SOURCES})s?(_?(u?id|no|nr|num|number|name))?|.+_u?id")
_SPLIT = re.compile(r"(sub|data_?)?set|partition|usage|(k_?)?fold|(is_)?(train|test|val|valid|validation)")


def tidied(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().strip('"').strip().casefold())


def choose_columns(
    columns: Columns, named: Mapping[str, str], find: Find, wants_labels: bool
) -> dict[str, str]:
    """The name of the column for each role that has one."""
    chosen = {role: tidied(name) for role, name in named.items()}
    for role, name in chosen.items():
        if name != NONE and name not in columns:
            raise InputError(
                f"columns.{role} is {named[role]!r}, which is not in the header. {nearest(name, columns)}"
            )
    chosen = {role: role for role in ("path", "label", "group", "split") if role in columns} | chosen
    if masks := [name for name in MASK_NAMES if name in columns and _names_files(columns[name], find)]:
        chosen.setdefault("mask", masks[0])
    chosen["path"] = chosen.get("path") or _path_column(columns, find)
    labels = columns.get(chosen.get("label", ""), ())
    for role in ("label", "split", "group"):
        unused = [name for name in columns if name not in chosen.values() and role not in chosen]
        if suspect := next((name for name in unused if _suggests(role, name, columns[name], labels)), None):
            raise InputError(
                f"the header has {suspect!r} but no {role!r}. If that is the {role}, rename it or set "
                f"`columns: {{{role}: {suspect}}}` in a config. If not, set `columns: {{{role}: {NONE}}}`."
            )
        if role == "label" and wants_labels and (others := _possible_labels(columns, unused)):
            raise InputError(
                f"no column is called label. Does {' or '.join(map(repr, others[:5]))} hold the classes? "
                f"Rename it, or set `columns: {{label: {others[0]}}}` in a config. If none does, set "
                f"`columns: {{label: {NONE}}}`."
            )
    return {role: name for role, name in chosen.items() if name in columns}


def dividing(columns: Columns) -> list[str]:
    """The columns that sort the images into several kinds, and are not known to hold something else."""
    return [
        name
        for name, cells in columns.items()
        if 1 < len(set(cells)) < len(cells) and name not in _NO_LABELS and not _GROUP.fullmatch(name)
    ]


def is_named_like_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name) or difflib.get_close_matches("label", [name], cutoff=0.75))


def _possible_labels(columns: Columns, unused: Sequence[str]) -> list[str]:
    filled = {name: columns[name] for name in unused if name not in _NO_LABELS and any(columns[name])}
    return dividing(filled) or list(filled)


def _names_files(cells: Sequence[str], find: Find) -> bool:
    """A column named mask may also say whether a face wears one."""
    return any(PurePath(cell).suffix.lower() in IMAGE_SUFFIXES for cell in cells) or any(
        find([cell for cell in cells if len(cell) > 5])
    )


def _path_column(columns: Columns, find: Find) -> str:
    files_of = {name: tuple(find(columns[name])) for name in PATH_NAMES if name in columns}
    complete = {files: name for name, files in reversed(files_of.items()) if all(files)}
    if len(complete) > 1:
        raise InputError(
            f"the columns {' and '.join(sorted(complete.values()))} each name images, and not the same ones. "
            "Rename the right one to path, or set `columns: {path: NAME}` in a config."
        )
    return max(files_of, key=lambda name: sum(map(bool, files_of[name])))


def _suggests(role: str, name: str, cells: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether a column that is not used looks as if it should be."""
    if role == "label":
        return is_named_like_label(name)
    if difflib.get_close_matches(role, [name], cutoff=0.75):
        return True
    values = set(cells)
    if len(values) == 1 or len(set(zip(cells, labels, strict=False))) == len(values) == len(set(labels)):
        return False  # It divides nothing, or is the label by another name.
    if role == "split":
        return all(map(side_of, values)) or (bool(_SPLIT.fullmatch(name)) and len(values) <= 3)
    return bool(_GROUP.fullmatch(name)) and len(values) < len(cells)
