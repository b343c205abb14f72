"""The user's model, or else the recommended one."""

import numpy as np
from matplotlib.figure import Figure

from eyechart.adapt.robustness import falls_off_at
from eyechart.figures import style
from eyechart.figures.findings import Findings, by
from eyechart.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    accuracy_axis,
    band,
    legend,
    name_rows,
    over_levels,
    panels,
    percent,
    series,
)
from eyechart.tables import of_pair

MOST_CELL_LABELS = 15  # Classes, up to which the cells of the confusion matrix are numbered.


def accuracy_by_level(findings: Findings) -> Figure:
    modes = by(findings.degraded("model_levels"), "mode")
    figure, grid = panels(1, len(modes), (2.7, 2.6), sharey=True)
    for axes, (mode, table) in zip(grid.flat, modes, strict=True):
        for index, (training, rows) in enumerate(reversed(by(table, "training"))):
            look = series(index)
            band(axes, rows["eval_level"], rows, "accuracy", label=training, **look)
            if fall := falls_off_at(rows):
                reached = rows["accuracy"].iloc[fall - 1]
                axes.plot(fall, reached, "o", ms=11, mfc="none", color="black", label="falls off")
        over_levels(axes, mode, table["eval_level"])
    accuracy_axis(grid[0, 0])
    legend(figure)
    return figure


def confusion(findings: Findings) -> Figure:
    counts = findings["model_confusion"].pivot(index="label", columns="predicted", values="images")
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy()
    side = min(2.5 + 0.25 * len(counts), 16)
    figure, ((axes,),) = panels(1, 1, (side + 1.2, side))
    shown = axes.imshow(shares, vmin=0, vmax=1, cmap="Blues")
    percent(figure.colorbar(shown, label="of the true class", shrink=0.7).ax.yaxis)
    name_rows(axes, list(counts.index))
    axes.set_xticks(range(len(counts)), map(style.short, counts.columns), rotation=45, ha="right")
    axes.set(xlabel="predicted", ylabel="true class")
    for (row, column), count in np.ndenumerate(counts.to_numpy() * (len(counts) <= MOST_CELL_LABELS)):
        if count:
            axes.text(
                column, row, count, ha="center", va="center", color="w" if shares[row, column] > 0.5 else "k"
            )
    return figure


def rho_by_class(findings: Findings) -> Figure:
    table = findings["model_rho"]
    classes = list(table["label"].unique())
    figure, ((axes,),) = panels(1, 1, (6, min(1 + 0.35 * len(classes), 30)))
    sides = (("own", BLUE, -0.19, "images of the class"), ("rest", ORANGE, 0.19, "all other images"))
    for group, colour, shift, label in sides:
        if len(rows := table[table["group"] == group]):
            places = rows["label"].map(classes.index).to_numpy() + shift
            style.boxes(axes, rows, places, colour, label, widths=0.32, orientation="horizontal")
    name_rows(axes, classes)
    axes.set_xlabel("rho: the weighted share of blocks that vote for the class")
    legend(figure)
    return figure


def effects(findings: Findings) -> Figure:
    modes = by(findings.degraded("model_verification_levels"), "mode")
    figure, grid = panels(1, len(modes), sharey=True)
    for axes, (mode, table) in zip(grid.flat, modes, strict=True):
        for index, (relation, rows) in enumerate(by(table, "relation")):
            band(axes, rows["level"], rows, "effect", label=relation.replace("_", " "), **series(index))
        axes.axhline(0.5, color=GREY, linestyle=":", label="chance")
        over_levels(axes, mode, table["level"])
    grid[0, 0].set_ylabel("effect")
    legend(figure)
    return figure


def invariance(findings: Findings) -> Figure:
    rows = of_pair(findings["invariance"], findings.settings.judged)
    figure, ((axes,),) = panels(1, 1, (6, 0.3 + 0.3 * len(rows)))
    style.dots(axes, range(len(rows)), rows, "rate", clip_on=False, **series(0))
    name_rows(axes, list(rows["relation"].str.replace("_", " ")))
    axes.set(
        xlabel="images whose prediction changes", xlim=(0, min(max(0.1, 1.1 * rows["rate_high"].max()), 1))
    )
    percent(axes.xaxis)
    return figure
