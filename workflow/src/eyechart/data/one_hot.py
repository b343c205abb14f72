"""A sheet with a column for each class, which holds 1 for the images of that class."""

from eyechart.data.entries import ONE_LABEL
from eyechart.data.header import dividing, is_named_like_label, tidied
from eyechart.data.rows import Rows, as_whole
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of

_MARKS = {"1": True, "true": True, "0": False, "false": False, "": False}
MOSTLY = 0.75  # A column with this share of marks has stray cells, and is no other kind of column.


def with_one_hot_labels(rows: Rows) -> dict[str, list[str]]:
    """Return the columns, with any such ones replaced by `label`. Beside a class they are attributes."""
    read = {name: list(map(_mark, cells)) for name, cells in rows.columns.items() if name and any(cells)}
    marks = {
        name: [bool(mark) for mark in each]
        for name, each in read.items()
        if 1 - each.count(None) / len(each) > MOSTLY
        and sum(map(bool, rows.columns[name])) > 2 * each.count(None)
    }
    if not all(sum(row) == 1 for row in zip(*marks.values(), strict=True)):  # A class may be called train.
        marks = {name: each for name, each in marks.items() if not side_of(name.removeprefix("is_"))}
    others = {name: cells for name, cells in rows.columns.items() if name not in marks}
    rivals = [name for name in dividing(others) if len(marks) == 2 or is_named_like_label(name)]
    spelling = {tidied(name): name.strip().strip('"') for name in rows.header}
    classes = [[spelling[name] for name in marks if marks[name][row]] for row in range(len(rows.lines))]
    if "label" in rows.columns or rivals or len(marks) < 2 or 2 * sum(map(bool, classes)) <= len(classes):
        return rows.columns
    if strays := [(rows.lines[read[name].index(None)], name) for name in marks if None in read[name]]:
        raise InputError("line {}: the column {} holds neither 0 nor 1 there".format(*strays[0]))
    if odd := {line: names for line, names in zip(rows.lines, classes, strict=True) if len(names) != 1}:
        cause = ONE_LABEL if any(odd.values()) else "some images are marked for no class"
        remedy = "If one column holds the class, set `columns: {label: NAME}` in a config."
        raise InputError(f"{cause}: line {some_of(odd)}. {remedy}")
    return others | {"label": [names[0] for names in classes]}


def _mark(cell: str) -> bool | None:
    return _MARKS.get(as_whole(cell) or cell.casefold())
