"""Figures 1 to 4 of Gadermayr and Uhl, and their control."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from eyechart.core.tables import groups
from eyechart.degrade.modes import degradation_of
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import (
    BLUE,
    GREEN,
    GREY,
    label_left,
    legend,
    panels,
    percent,
    series,
    wrapped_panels,
)

ALPHA = 0.01  # The paper's level for McNemar's test.


def robustness(data: FigureData) -> Figure:
    """Draw Fig. 1 for `nn`, as the paper does, or else for the first classifier."""
    table = data.degraded("robustness")
    table = table[~table["model"].isin(data.reported)]
    classifier = "nn" if (table["classifier"] == "nn").any() else table["classifier"].iloc[0]
    modes = groups(table[table["classifier"] == classifier], "mode")
    figure, grid = panels(len(modes), table["feature"].nunique(), (2.3, 2.1))
    for row, (mode, part) in zip(grid, modes, strict=True):
        for axes, (feature, cells) in zip(row, groups(part, "feature"), strict=True):
            matrix = cells.pivot(index="train_level", columns="eval_level", values="accuracy")
            edge, ticks = len(matrix) + 0.5, matrix.index[::2]
            shown = axes.imshow(matrix, vmin=0, vmax=1, extent=(0.5, edge, edge, 0.5))
            axes.set(title=f"{feature}, {mode}", xticks=ticks, yticks=ticks)
    figure.supxlabel("evaluation level", fontsize=9)
    figure.supylabel("training level", fontsize=9)
    label = f"accuracy of {classifier} ({table['protocol'].iloc[0]})"
    percent(figure.colorbar(shown, ax=grid, label=label, shrink=0.6).ax.yaxis)
    return figure


def adaptive(data: FigureData) -> Figure:
    """Draw Fig. 2, which compares traditional and adaptive accuracy."""
    table = _degraded_if_any(data["adaptive"])
    modes = groups(table[table["levels"] == table.groupby("mode")["levels"].transform("max")], "mode")
    figure, grid = panels(len(modes), 1, (max(0.7 * len(modes[0][1]), 6), 1.9), sharex=True)
    for axes, (mode, rows) in zip(grid.flat, modes, strict=True):
        places = np.arange(len(rows))
        left, right = places - 0.19, places + 0.19
        better = (rows["gain_low"] > 0).to_numpy()
        papers = ((rows["mcnemar_p"] < ALPHA) & (rows["adaptive"] > rows["traditional"])).to_numpy()
        if papers.any():
            axes.plot(right[papers], [0.06] * papers.sum(), "k*", zorder=3, label="the paper's McNemar test")
        axes.bar(left, rows["traditional"], 0.36, color=GREY, label="traditional")
        for chosen, colour, label in (
            (better, GREEN, "adaptive, clearly better by source"),
            (~better, "w", "adaptive, not clearly better"),
        ):
            if chosen.any():
                heights = rows["adaptive"][chosen]
                axes.bar(right[chosen], heights, 0.36, color=colour, ec="k", lw=0.6, label=label)
        axes.plot(right, rows["equal_count"], "D", color=BLUE, mec="w", ms=5, label="equal-count bins (ours)")
        axes.set_xticks(places, rows["model"].str.replace(", ", "\n"))
        axes.set(title=mode, ylabel="accuracy", ylim=(0, 1.04))
        percent(axes.yaxis)
    legend(figure, 2)
    return figure


def adaptive_by_levels(data: FigureData) -> Figure:
    """Draw Fig. 3, the accuracy by number of levels."""
    table = data.degraded("adaptive")
    modes = groups(table, "mode")
    figure, grid = panels(len(modes), table["feature"].nunique(), (2.4, 2.0), sharex=True)
    for row, (mode, part) in zip(grid, modes, strict=True):
        for axes, (feature, cells) in zip(row, groups(part, "feature"), strict=True):
            for index, (classifier, rows) in enumerate(groups(cells, "classifier")):
                x, look = rows["levels"], series(index)
                axes.plot(x, rows["traditional"], ":", mfc="w", label=f"{classifier} traditional", **look)
                axes.plot(x, rows["adaptive"], label=f"{classifier} adaptive", **look)
            axes.set(title=f"{feature}, {mode}", xticks=range(1, 10, 2))
            axes.locator_params("y", nbins=4, steps=[1, 2, 5, 10], min_n_ticks=2)
            axes.yaxis.set_major_formatter(lambda value, _: f"{100 * value:.4g}%")
        row[0].set_ylabel("accuracy")
    for axes in grid[-1]:
        axes.set_xlabel("number of levels")
    legend(figure, min(table["classifier"].nunique(), 3))
    return figure


def adaptive_summary(data: FigureData) -> Figure:
    """Draw Fig. 4, the mean gains of adaptation."""
    table = data.degraded("adaptive").assign(overall="all")
    figure, grid = panels(1, 3, sharey=True)
    for axes, column in zip(grid.flat, ("classifier", "mode", "overall"), strict=True):
        for index, (name, rows) in enumerate(groups(table, column)):
            gains = 100 * (rows["adaptive"] - rows["traditional"]).groupby(rows["levels"]).mean()
            axes.plot(gains, label=name, **series(index))
        axes.axhline(0, color=GREY, lw=0.8)
        axes.set(title=column if column == "overall" else f"by {column}", xlabel="number of levels")
        axes.set_xticks(range(1, 10, 2))
        if column != "overall":
            axes.legend()
    grid[0, 0].set_ylabel("mean gain in points")
    return figure


def reduction(data: FigureData) -> Figure:
    modes = groups(_degraded_if_any(data["reduction"]), "mode")
    figure, grid = wrapped_panels(len(modes), sharey=True)
    for axes, (mode, table) in zip(grid, modes, strict=True):
        for index, (classifier, rows) in enumerate(groups(table, "classifier")):
            axes.plot(100 * rows.groupby("subsets")["gain"].mean(), label=classifier, **series(index))
        axes.axhline(0, color=GREY, lw=0.8)
        axes.set(title=mode, xlabel="random subsets (C)")
    label_left(grid, "mean gain in points")
    legend(figure, 5)
    return figure


def _degraded_if_any(table: pd.DataFrame) -> pd.DataFrame:
    degraded = table[table["mode"] != "clean"]
    return degraded if len(degraded) else table


def measures(data: FigureData) -> Figure:
    """Draw each mode with the measure that follows it, or with all three where none does."""
    shown = [
        (mode, measure, rows)
        for mode, table in groups(data.degraded("measures"), "mode")
        for measure, rows in groups(table, "measure")
        if degradation_of(mode, data.settings).measure in (measure, None)
    ]
    figure, grid = wrapped_panels(len(shown))
    for axes, (mode, measure, rows) in zip(grid, shown, strict=True):
        for low, high in (("p5", "p95"), ("q1", "q3")):
            axes.fill_between(rows["level"], rows[low], rows[high], color=BLUE, alpha=0.17, lw=0)
        axes.plot(rows["level"], rows["median"], "o-", color=BLUE)
        axes.set(xlabel=f"level of {mode}", ylabel=f"{measure} measure", xticks=rows["level"])
        axes.set_title(f"rank correlation {rows['rank_correlation'].iloc[0]:.2f}")
    return figure
