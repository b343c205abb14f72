"""These figures compare features and classifiers side by side."""

import numpy as np
from matplotlib.figure import Figure

from eyechart.core.tables import groups
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import (
    BLUE,
    GREY,
    dots,
    label_left,
    legend,
    name_rows,
    over_levels,
    panels,
    percent,
    series,
    wrapped_panels,
)

_LINES = ("-", "--", ":", "-.")


def pipelines_by_level(data: FigureData) -> Figure:
    table = data.degraded("robustness").query("train_level == 1")
    features, classifiers = list(table["feature"].unique()), list(table["classifier"].unique())
    modes = groups(table, "mode")
    height = 2.6 + 0.05 * len(features) * len(classifiers)
    figure, grid = wrapped_panels(len(modes), (2.7, height), sharey=True)
    for axes, (mode, part) in zip(grid, modes, strict=True):
        for pipeline, rows in groups(part, "model"):
            colour = features.index(rows["feature"].iloc[0])
            line = classifiers.index(rows["classifier"].iloc[0])
            look = series(colour) | {"marker": series(line)["marker"]}
            levels, accuracies = rows["eval_level"], rows["balanced_accuracy"]
            axes.plot(levels, accuracies, label=pipeline, linestyle=_LINES[line % 4], **look)
        over_levels(axes, mode, part["eval_level"])
        percent(axes.yaxis)
    label_left(grid, "balanced accuracy, trained on level 1")
    legend(figure)
    return figure


def repairs(data: FigureData) -> Figure:
    table = data["repairs"].query("repair != 'plain' and (repair != 'both' or rectifier == 'tuned')")
    names = table["repair"].where(table["repair"] != "rectified", "rectified: " + table["rectifier"])
    table = table.assign(name=names.replace("both", "adaptive and tuned"))
    pipelines = list(table["model"].unique())
    kinds = list(table["name"].unique())
    modes = groups(table, "mode")
    height = 0.9 + 0.1 * len(kinds) * len(pipelines)
    figure, grid = wrapped_panels(len(modes), (2.2, height), sharey=True, sharex=True)
    for axes, (mode, part) in zip(grid, modes, strict=True):
        for name, rows in groups(part, "name"):
            index = kinds.index(name)
            places = rows["model"].map(pipelines.index) + 0.75 * ((index + 0.5) / len(kinds) - 0.5)
            dots(axes, places, rows, "gain", 100, label=name, **series(index))
        axes.axvline(0, color=GREY, lw=0.8)
        axes.set(title=mode, xlabel="gain in points")
        axes.tick_params(labelbottom=True)
    name_rows(grid[0], pipelines)
    legend(figure, 3)
    return figure


def comparison(data: FigureData) -> Figure:
    table = data["comparison"]
    modes = list(table["mode"].unique())
    figure, grid = panels(1, 2, (3.4, 0.6 + 0.45 * len(modes)), sharey=True)
    labels = {"balanced_accuracy": "balanced accuracy", "mcc": "MCC"}
    for axes, (column, label) in zip(grid.flat, labels.items(), strict=True):
        for index, (pipeline, rows) in enumerate(groups(table, "pipeline")):
            places = rows["mode"].map(modes.index) + 0.22 * (index - 1)
            dots(axes, places, rows, column, label=pipeline, **series(index))
        axes.set_xlabel(label)
    percent(grid[0, 0].xaxis)
    name_rows(grid[0, 0], modes)
    legend(figure)
    return figure


def reliability(data: FigureData) -> Figure:
    kinds = groups(data["reliability"], "pictures")
    figure, grid = wrapped_panels(len(kinds), (3.2, 3), sharey=True)
    for axes, (kind, rows) in zip(grid, kinds, strict=True):
        axes.plot([0, 1], [0, 1], ":", color=GREY, label="a score that is exactly right")
        axes.vlines(rows["score"], rows["accuracy_low"], rows["accuracy_high"], color=BLUE, lw=1, alpha=0.6)
        areas = 8 + 160 * np.sqrt(rows["count"] / rows["count"].sum())
        label = "pictures of about that score; more make a larger dot"
        axes.scatter(rows["score"], rows["accuracy"], areas, color=BLUE, clip_on=False, label=label)
        axes.set(title=f"{kind} pictures", xlabel="score", xlim=(0, 1.03), ylim=(0, 1.03))
        percent(axes.yaxis)
    label_left(grid, "labels that are right")
    legend(figure, 1)
    return figure


def faults(data: FigureData) -> Figure:
    table = data["faults"]
    places = np.arange(len(table))
    figure, ((loss, flagged),) = panels(1, 2, (3.8, 3.4), sharey=True)
    loss.barh(places, 100 * table["loss"], 0.6, color=GREY)
    loss.set_xlabel("balanced accuracy lost, in points")
    methods = {
        "verdict": "our verdict",
        "check": "the check",
        "baseline": "the sound pipeline as a baseline",
        "paper": "the paper's tests",
    }
    for index, (method, label) in enumerate(methods.items()):
        shares, heights = table[f"flagged_by_{method}"], places + 0.19 * (index - 1.5)
        flagged.plot(shares, heights, linestyle="none", ms=5, label=label, **series(index))
    flagged.hlines(places[1:] - 0.5, -0.05, 1.05, color="#dddddd", lw=0.6)
    flagged.set(xlabel=f"flagged, of {table['trials'].iloc[0]} trials", xlim=(-0.05, 1.05))
    percent(flagged.xaxis)
    name_rows(loss, list(table["fault"]))
    legend(figure)
    return figure
