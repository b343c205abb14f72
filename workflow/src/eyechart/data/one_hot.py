"""A sheet with a column for each class, which holds 1 for the images of that class."""

from eyechart.data.entries import ONE_LABEL
from eyechart.data.header import tidied
from eyechart.data.rows import Rows
from eyechart.data.splits import side_of
from eyechart.errors import InputError, some_of

_MARKS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}


def with_one_hot_labels(rows: Rows) -> dict[str, list[str]]:
    """Return the columns, with any such ones replaced by `label`."""
    spelling = {tidied(name): name.strip().strip('"') for name in rows.header}
    marks = {
        name: [_MARKS[cell.casefold()] for cell in cells]
        for name, cells in rows.columns.items()
        if name
        and any(cells)
        and all(cell.casefold() in _MARKS for cell in cells)
        and not side_of(name.removeprefix("is_"))
    }
    classes = [[spelling[name] for name in marks if marks[name][row]] for row in range(len(rows.lines))]
    if "label" in rows.columns or len(marks) < 2 or 2 * sum(map(bool, classes)) <= len(classes):
        return rows.columns
    if odd := {line: names for line, names in zip(rows.lines, classes, strict=True) if len(names) != 1}:
        cause = ONE_LABEL if any(odd.values()) else "some images are marked for no class"
        raise InputError(
            f"{cause}: line {some_of(odd)}. If one column holds the class, set `columns: {{label: NAME}}` "
            "in a config."
        )
    others = {name: cells for name, cells in rows.columns.items() if name not in marks}
    return others | {"label": [names[0] for names in classes]}
