"""The geometry of the page's charts of a score by level. The page draws them, so they fit any screen."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from eyechart.analysis.findings import BALANCED, Findings
from eyechart.analysis.results import Results
from eyechart.core.tables import Row
from eyechart.report.words import strengths, unit_of

LEFT, RIGHT, TOP, BOTTOM = 44, 306, 10, 160  # The plot's edges, within a box of 320 x 214.
LOW, HIGH = f"{BALANCED}_low", f"{BALANCED}_high"


def charts(results: Results) -> dict[str, dict[str, Any]]:
    """Lay out a chart for each mode, with the most harmful first."""
    modes = [harm.mode for harm in results.first.harm] or results.settings.graded_modes
    lines = {mode: {each.name: _levels(each, results, mode) for each in results.subjects} for mode in modes}
    return {mode: _chart(lines[mode]) for mode in lines if len(lines[mode][results.first.name]) > 1}


def _levels(subject: Findings, results: Results, mode: str) -> list[Row]:
    """Without labels, only the comparison with the baseline has levels."""
    if subject.clean:
        return subject.rows("model_levels", mode)
    prefix = "baseline_" * subject.card.baseline
    return [
        {"strength": row["strength"], **{key: row[prefix + key] for key in (BALANCED, LOW, HIGH)}}
        for row in results.first.rows("model_difference_levels", mode)
    ]


def _chart(lines: Mapping[str, Sequence[Row]]) -> dict[str, Any]:
    levels = max(lines.values(), key=len)
    places = np.linspace(LEFT, RIGHT, len(levels)).round(1).tolist()

    def points(rows: Sequence[Row], key: str) -> list[str]:
        return [f"{x},{_height(row[key])}" for x, row in zip(places, rows, strict=False)]

    return {
        "ticks": list(zip(places, strengths(levels), strict=True)),
        "strengths": [row["strength"] for row in levels],
        "unit": unit_of(levels),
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
