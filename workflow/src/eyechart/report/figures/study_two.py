"""Figures 8 to 11 of Xu et al., and the sweeps that they leave as future work."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from eyechart.core.blocks import crop
from eyechart.core.tables import groups
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import BLUE, GREY, RED, legend, panels, picture, series, short

METRICS = {
    "precision": "precision",
    "recall": "recall",
    "accuracy": "accuracy",
    "tnr": "TNR",
    "f2": "F2",
    "mcc": "MCC",
}


def enhancement(data: FigureData) -> Figure:
    """Draw Figs. 8 and 9, a row per feature and pair of thresholds. A classifier without trees is flat."""
    table = data["enhancement"]
    sizes = sorted(set(table["trees"]) - {0})
    rules = [name for name in table["rectifier"].unique() if name != "none"]
    lines = [(feature, part, rule) for feature, part in groups(table, "feature") for rule in rules]
    figure, grid = panels(len(lines), len(METRICS), (1.75, 1.55), sharex=True, sharey="col")
    for row, (feature, part, rule) in zip(grid, lines, strict=True):
        for axes, (metric, title) in zip(row, METRICS.items(), strict=True):
            for index, (classifier, cells) in enumerate(groups(part, "classifier")):
                for rectifier, kind, line in (("none", "original", ":"), (rule, "augmented", "-")):
                    rows = cells[cells["rectifier"] == rectifier]
                    x = np.arange(max(len(sizes), 2))
                    look = {"color": series(index)["color"], "label": f"{kind} {classifier}"}
                    axes.plot(x, np.resize(rows[metric], len(x)), line, **look)
            axes.set_title(title if axes in grid[0] else "")
        row[0].set_ylabel(f"{feature}\nt1, t2 = {rule}", fontsize=8)
    for axes in grid[-1]:
        axes.set_xticks(range(len(sizes)), map(str, sizes), rotation=90 * (len(sizes) > 4), fontsize=8)
        axes.set_xlabel("trees" if sizes else "")
    legend(figure)
    return figure


def rho_scatter(data: FigureData) -> Figure:
    """Draw Fig. 10, which shows each image's rho and whether its label was changed."""
    pipelines, positive = groups(data["block_votes"], "model"), str(data.settings.positive)
    figure, grid = panels(len(pipelines), 1, (7.5, 1.6), sharex=True, sharey=True)
    for axes, (pipeline, table) in zip(grid.flat, pipelines, strict=True):
        is_positive = table["label"] == positive
        table = pd.concat([table[is_positive], table[~is_positive]], ignore_index=True)
        changed, right = table["original"] != table["rectified"], table["rectified"] == table["label"]
        kinds = {
            "unchanged": (~changed, {"color": "#bbbbbb", "marker": "."}),
            "changed for the better": (changed & right, {"color": BLUE, "marker": "o"}),
            "changed for the worse": (changed & ~right, {"color": RED, "marker": "x"}),
        }
        for label, (chosen, look) in kinds.items():
            axes.plot(table["rho"][chosen], linestyle="none", label=label, **look)
        for threshold in data.settings.thresholds[0]:
            axes.axhline(threshold, color="k", lw=0.8, linestyle="--", label="t1, t2")
        border = is_positive.sum()
        axes.axvline(border - 0.5, color="k", lw=0.8)
        names = [short(positive), short(table["label"].iloc[-1])]
        axes.set_xticks([border / 2, (border + len(table)) / 2], names)
        axes.set(title=pipeline, ylabel="rho")
    legend(figure)
    return figure


def block_votes(data: FigureData) -> Figure:
    """Draw Fig. 11, with a line of votes per pipeline."""
    image, table = data.examples["positive/image"], data["block_votes"]
    rows = table[table["path"] == str(data.examples["positive/name"])].drop_duplicates("model")
    boxes = data.settings.block_layout.boxes(*image.shape[:2])
    ratios = {"height_ratios": [1, 0.22 * len(rows)], "hspace": 0}
    figure, (above, below) = panels(2, len(boxes), (1.1, 0.4 + 0.11 * len(rows)), gridspec_kw=ratios)
    whole = (rows["original"] == data.settings.positive).to_numpy(int)
    for view, box in enumerate(boxes):
        picture(above[view], crop(image[None], box)[0], f"block {view}" if view else "whole")
        for line, vote in enumerate(rows[f"block_{view}"] if view else whole):
            colour = BLUE if vote else GREY
            below[view].text(0.5, line, vote, ha="center", va="center", color=colour, weight="bold")
        below[view].set(xticks=[], yticks=[], ylim=(len(rows) - 0.5, -0.5), frame_on=False)
    below[0].set_yticks(range(len(rows)), [f"{row.model}: rho {row.rho:g}" for row in rows.itertuples()])
    below[0].tick_params(length=0)
    return figure


def threshold_map(data: FigureData) -> Figure:
    table = data["threshold_map"]
    originals = data["enhancement"].query("rectifier == 'none'").groupby("model")["mcc"].mean()
    figure, grid = panels(table["feature"].nunique(), table["classifier"].nunique(), (3.3, 2.5))
    for axes, (pipeline, rows) in zip(grid.flat, groups(table, "model"), strict=True):
        cells = rows.pivot(index="t2", columns="t1", values="mcc")
        shown = axes.pcolormesh(cells.columns, cells.index, cells)
        figure.colorbar(shown, label="MCC", shrink=0.85)
        axes.plot(*np.transpose(data.settings.thresholds), "o", color="w", mec="k", label="configured pairs")
        axes.set(title=f"{pipeline} (original {originals[pipeline]:.2f})", xlabel="t1", ylabel="t2", aspect=1)
    legend(figure)
    return figure


def mask_sweep(data: FigureData) -> Figure:
    """Draw the sweep of masks and weights under the first pair of thresholds."""
    table = groups(data["mask_sweep"], "rectifier")[0][1]
    figure, grid = panels(table["feature"].nunique(), table["classifier"].nunique(), (3.5, 2.5), sharey=True)
    for axes, (pipeline, rows) in zip(grid.flat, groups(table, "model"), strict=True):
        counts = ["separation_blocks", "occlusion_blocks"]
        cells = rows.pivot(index=counts, columns="separation_share", values="mcc")
        shown = axes.imshow(cells, aspect="auto")
        figure.colorbar(shown, label="MCC", shrink=0.85)
        axes.set_xticks(range(len(cells.columns)), [f"{share:.0%}" for share in cells.columns], fontsize=8)
        axes.set_yticks(range(len(cells)), [f"{first} + {second}" for first, second in cells.index])
        axes.set(title=pipeline, xlabel="weight on separation")
    figure.supylabel("separation + occlusion blocks", fontsize=9)
    return figure
