"""A sheet with a column for each class, which holds 1 for the images of that class."""

from eyechart.data.entries import ONE_LABEL
from eyechart.data.header import dividing, is_named_like_label, tidied
from eyechart.data.rows import Rows
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of

_MARKS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}


def with_one_hot_labels(rows: Rows) -> dict[str, list[str]]:
    """Return the columns, with any such ones replaced by `label`. Beside a class they are attributes."""
    marks = {
        name: [_MARKS[cell.casefold()] for cell in cells]
        for name, cells in rows.columns.items()
        if name and any(cells) and all(cell.casefold() in _MARKS for cell in cells)
    }
    if not all(sum(row) == 1 for row in zip(*marks.values(), strict=True)):  # A class may be called train.
        marks = {name: each for name, each in marks.items() if not side_of(name.removeprefix("is_"))}
    others = {name: cells for name, cells in rows.columns.items() if name not in marks}
    rivals = [name for name in dividing(others) if len(marks) == 2 or is_named_like_label(name)]
    spelling = {tidied(name): name.strip().strip('"') for name in rows.header}
    classes = [[spelling[name] for name in marks if marks[name][row]] for row in range(len(rows.lines))]
    if "label" in rows.columns or rivals or len(marks) < 2 or 2 * sum(map(bool, classes)) <= len(classes):
        return rows.columns
    if odd := {line: names for line, names in zip(rows.lines, classes, strict=True) if len(names) != 1}:
        cause = ONE_LABEL if any(odd.values()) else "some images are marked for no class"
        remedy = "If one column holds the class, set `columns: {label: NAME}` in a config."
        raise InputError(f"{cause}: line {some_of(odd)}. {remedy}")
    return others | {"label": [names[0] for names in classes]}
