"""Figure 7 and Table 1 of Xu et al., for each pipeline."""

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from eyechart.core.tables import groups
from eyechart.papers.metamorphic.study_one import SUMMARIES, TESTS
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import BLUE, ORANGE, boxes, legend, panels, short

_SHADES = ListedColormap(["#999999", "#dddddd", "white"])
_COLUMNS = 4


def rho_groups(data: FigureData) -> Figure:
    pipelines = groups(data["rho"], "model")
    figure, grid = panels(len(pipelines), 1, (7.5, 1.6), sharex=True, sharey=True)
    for axes, (pipeline, table) in zip(grid.flat, pipelines, strict=True):
        positive, negative = table[table["group"] == "own"], table[table["group"].str.isdigit()]
        sides = (positive, 0, BLUE, "positive"), (negative, 1, ORANGE, "negative groups")
        for rows, first, colour, label in sides:
            if len(rows):
                boxes(axes, rows, first + np.arange(len(rows)), colour, label, widths=0.6)
        name = short(positive["label"].iloc[0] if len(positive) else "", 10)
        axes.set_xticks(range(len(negative) + 1), [name, *negative["group"]])
        axes.set(title=pipeline, ylabel="rho")
    legend(figure)
    return figure


def p_values(data: FigureData) -> Figure:
    pipelines = groups(data["paper_tests"], "model")
    columns, lines = min(len(pipelines), _COLUMNS), len(pipelines[0][1])
    figure, grid = panels(-(-len(pipelines) // columns), columns, (2.6, 0.17 * lines), sharey=True)
    for axes, (pipeline, table) in zip(grid.flat, pipelines, strict=False):
        values = table[list(TESTS)].to_numpy()
        shades = np.digitize(values, [0.05, 0.10], right=True)
        shades[(table["group"] == "std").to_numpy()] = 2
        axes.imshow(shades, cmap=_SHADES, vmin=0, vmax=2, aspect="auto")
        for (row, column), value in np.ndenumerate(values):
            text = "-" if np.isnan(value) else "<0.001" if value < 0.001 else f"{value:.3f}"
            axes.text(column, row, text, ha="center", va="center", fontsize=7, in_layout=False)
        axes.axhline(lines - len(SUMMARIES) - 0.5, color="k", lw=0.8)
        axes.set_xticks(range(len(TESTS)), ["ANOVA", "Welch", "Kruskal", "Dunnett"], fontsize=8)
        axes.set_yticks(range(lines), table["group"], fontsize=7)
        axes.set_title(pipeline)
    for unused in grid.flat[len(pipelines) :]:
        unused.set_axis_off()
    return figure
