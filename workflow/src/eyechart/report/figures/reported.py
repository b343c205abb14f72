"""These figures show the user's models, or else the recommended one."""

import numpy as np
from matplotlib.figure import Figure

from eyechart.core.predictions import AS_GIVEN, UNADAPTED
from eyechart.core.tables import groups
from eyechart.evaluate.breaks import confusion_matrix
from eyechart.evaluate.losses import falls_off_at
from eyechart.report.figures import style
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    band,
    label_left,
    legend,
    name_rows,
    over_levels,
    panels,
    percent,
    series,
    short,
    wrapped_panels,
)

MOST_CELL_LABELS = 15  # With up to this many classes, the cells of the confusion matrix show their counts.
MOST_ROWS = 30  # A figure with a row for each class shows at most this many.


def accuracy_by_level(data: FigureData) -> Figure:
    table = data.degraded("model_levels")
    table = table[table["training"] != UNADAPTED]
    trained = (table["training"] == AS_GIVEN).all()
    modes = groups(table, "mode")
    figure, grid = wrapped_panels(len(modes), (2.7, 2.6), sharey=True)
    for axes, (mode, part) in zip(grid, modes, strict=True):
        lines = groups(part, "model") if trained else groups(part, "training")[::-1]
        for index, (name, rows) in enumerate(lines):
            look = series(index)
            band(axes, rows["eval_level"], rows, "balanced_accuracy", label=short(name, 40), **look)
            if trained and "confidence" in rows and rows["confidence"].notna().all():
                axes.plot(rows["eval_level"], rows["confidence"], ":", color=look["color"])
                axes.plot([], [], ":", color=GREY, label="mean confidence")
            if fall := falls_off_at(rows):
                reached = rows["balanced_accuracy"].iloc[fall - 1]
                axes.plot(fall, reached, "o", ms=11, mfc="none", color="black", label="falls off")
        over_levels(axes, mode, part["eval_level"])
        percent(axes.yaxis)
    label_left(grid, "balanced accuracy")
    legend(figure, 3)
    return figure


def class_levels(data: FigureData) -> Figure:
    """Draw the modes side by side in one grid, which is quicker than a panel for each."""
    table = data.of_first("model_class_levels").query("mode != 'clean'")
    rows = table.groupby("label").agg({"accuracy": "mean", "images": "first"})
    rows = rows.nsmallest(MOST_ROWS, "accuracy")
    modes = {
        mode: part.pivot(index="label", columns="eval_level", values="accuracy")
        for mode, part in groups(table, "mode")
    }
    gap = [(0, 0), (0, 1)]  # An empty column follows each mode.
    grid = np.hstack([np.pad(part.loc[rows.index], gap, constant_values=np.nan) for part in modes.values()])
    figure, ((axes,),) = panels(1, 1, (3 + 0.12 * grid.shape[1], 0.8 + 0.22 * len(rows)))
    shown = axes.imshow(grid[:, :-1], vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    percent(figure.colorbar(shown, label="accuracy").ax.yaxis)
    widths = np.array([part.shape[1] + 1 for part in modes.values()])
    axes.set_xticks(widths.cumsum() - widths / 2 - 1, [mode.replace("_", "\n") for mode in modes])
    axes.set(xlabel="each from the original, on the left, to its last level", frame_on=False)
    name_rows(axes, [f"{short(label)} ({images})" for label, images in rows["images"].items()], most=40)
    return figure


def confusion(data: FigureData) -> Figure:
    """Draw the matrix or, where that would be too large to read, the commonest mistakes."""
    table = data.of_first("model_confusion")
    if table["predicted"].nunique() > MOST_ROWS or table["label"].nunique() > MOST_ROWS:
        mistakes = table[table["label"] != table["predicted"]].nlargest(20, "images").query("images > 0")
        figure, ((axes,),) = panels(1, 1, (7, 0.6 + 0.22 * len(mistakes)))
        axes.barh(range(len(mistakes)), mistakes["images"], 0.7, color=BLUE)
        pairs = zip(mistakes["label"], mistakes["predicted"], strict=True)
        names = [f"{short(label, 24)} taken for {short(predicted, 24)}" for label, predicted in pairs]
        name_rows(axes, names or ["no mistake"], most=60)
        axes.set_xlabel("images")
        axes.locator_params("x", integer=True)
        return figure
    counts = confusion_matrix(table)
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0).to_numpy()
    figure, ((axes,),) = panels(1, 1, (3.7 + 0.25 * counts.shape[1], 2.5 + 0.25 * len(counts)))
    shown = axes.imshow(shares, vmin=0, vmax=1, cmap="Blues")
    percent(figure.colorbar(shown, label="of the true class", shrink=0.7).ax.yaxis)
    name_rows(axes, list(counts.index))
    axes.set_xticks(range(counts.shape[1]), map(short, counts.columns), rotation=45, ha="right")
    axes.set(xlabel="predicted", ylabel="true class")
    for (row, column), count in np.ndenumerate(counts.to_numpy() * (len(counts) <= MOST_CELL_LABELS)):
        if count:
            colour = "w" if shares[row, column] > 0.5 else "k"
            axes.text(column, row, count, ha="center", va="center", color=colour)
    return figure


def rho_by_class(data: FigureData) -> Figure:
    """If there are many classes, this shows those whose own blocks vote for them least."""
    table = data.of_first("model_rho")
    classes = list(table["label"].unique())
    if len(classes) > MOST_ROWS:
        classes = list(table[table["group"] == "own"].nsmallest(MOST_ROWS, "mean")["label"])
    figure, ((axes,),) = panels(1, 1, (6, 1 + 0.35 * len(classes)))
    sides = (("own", BLUE, -0.19, "images of the class"), ("rest", ORANGE, 0.19, "all other images"))
    for group, colour, shift, label in sides:
        if len(rows := table[(table["group"] == group) & table["label"].isin(classes)]):
            places = rows["label"].map(classes.index).to_numpy() + shift
            style.boxes(axes, rows, places, colour, label, widths=0.32, orientation="horizontal")
    name_rows(axes, classes)
    axes.set_xlabel("rho: the weighted share of blocks that vote for the class")
    legend(figure)
    return figure


def effects(data: FigureData) -> Figure:
    modes = groups(data.of_first("model_verification_levels").query("mode != 'clean'"), "mode")
    figure, grid = wrapped_panels(len(modes), sharey=True)
    for axes, (mode, table) in zip(grid, modes, strict=True):
        for index, (relation, rows) in enumerate(groups(table, "relation")):
            band(axes, rows["level"], rows, "effect", label=relation.replace("_", " "), **series(index))
        axes.axhline(0.5, color=GREY, linestyle=":", label="chance")
        over_levels(axes, mode, table["level"])
    label_left(grid, "effect")
    legend(figure)
    return figure


def invariance(data: FigureData) -> Figure:
    table = data["invariance"][data["invariance"]["model"].isin(data.reported)]
    relations, count = data.settings.relations, len(data.reported)
    figure, ((axes,),) = panels(1, 1, (6, 0.3 + (0.15 + 0.15 * count) * len(relations)))
    for index, (model, rows) in enumerate(groups(table, "model")):
        places = np.arange(len(rows)) + 0.7 * ((index + 0.5) / count - 0.5)
        style.dots(axes, places, rows, "rate", clip_on=False, label=short(model, 40), **series(index))
    name_rows(axes, [name.replace("_", " ") for name in relations])
    right = min(max(0.1, 1.1 * table["rate_high"].max()), 1)
    axes.set(xlabel="images whose prediction changes", xlim=(0, right))
    percent(axes.xaxis)
    if count > 1:
        legend(figure, 2)
    return figure
