"""The geometry of the page's charts of a score by level. The page draws them, so they fit any screen."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from eyechart.report.views import View, views
from eyechart.report.words import BALANCED, Row

LEFT, RIGHT, TOP, BOTTOM = 44, 306, 10, 160  # Within a box of 320 x 200.
LOW, HIGH = f"{BALANCED}_low", f"{BALANCED}_high"
_NUMBER = re.compile(r"\d+(\.\d+)?")


def charts(summary: Row) -> dict[str, dict[str, Any]]:
    """By mode, the most harmful first."""
    subjects, found = views(summary), {}
    for mode in [row["mode"] for row in subjects[0]["harm"]] or summary["config"]["modes"][1:]:
        lines = {view.name: _levels(view, mode) for view in subjects}
        if len(next(iter(lines.values()))) > 1:
            found[mode] = _chart(lines)
    return found


def _levels(view: View, mode: str) -> list[Row]:
    """Without labels, only the comparison with the baseline has levels."""
    if view["levels"]:
        return [row for row in view["levels"] if row["mode"] == mode]
    rows, prefix = view.summary["difference_levels"], "baseline_" * view.card["baseline"]
    keys = (BALANCED, LOW, HIGH)
    return [
        {"strength": row["strength"], **{key: row[prefix + key] for key in keys}}
        for row in rows
        if row["mode"] == mode
    ]


def _chart(lines: Mapping[str, Sequence[Row]]) -> dict[str, Any]:
    strengths = [row["strength"] for row in max(lines.values(), key=len)]
    places = np.linspace(LEFT, RIGHT, len(strengths)).round(1).tolist()

    def points(rows: Sequence[Row], key: str) -> list[str]:
        return [f"{x},{_height(row[key])}" for x, row in zip(places, rows, strict=False)]

    return {
        "ticks": list(
            zip(
                places,
                ["none", *(found[0] if (found := _NUMBER.search(each)) else each for each in strengths[1:])],
                strict=True,
            )
        ),
        "unit": _NUMBER.sub("…", strengths[-1], count=1),
        "grid": {f"{value:.0%}": _height(value) for value in (0, 0.25, 0.5, 0.75, 1)},
        "lines": [
            {
                "line": " ".join(points(rows, BALANCED)),
                "band": " ".join([*points(rows, LOW), *points(rows, HIGH)[::-1]]),
                "dots": [(x, _height(row[BALANCED]), row) for x, row in zip(places, rows, strict=False)],
            }
            for rows in lines.values()
        ],
    }


def _height(value: float) -> float:
    return round(BOTTOM - value * (BOTTOM - TOP), 1)
