"""What the classifier is shown."""

import numpy as np
from matplotlib.figure import Figure

from eyechart.blocks import Blocks
from eyechart.degrade.ladder import LEVELS, describe_level
from eyechart.extract.samples import MEASURES
from eyechart.figures.findings import Findings, by
from eyechart.figures.style import BLUE, panels, picture


def ladder(findings: Findings) -> Figure:
    modes = [
        key.split("/")[1] for key in findings.examples if key.startswith("ladder/") and key != "ladder/clean"
    ]
    figure, grid = panels(len(modes), LEVELS, (1.1, 1.15))
    for row, mode in zip(grid, modes, strict=True):
        images = findings.examples[f"ladder/{mode}"]
        for level, (axes, image) in enumerate(zip(row, images, strict=False), 1):
            picture(axes, image, f"level {level}" if mode == modes[0] else "")
            if mode in MEASURES:
                axes.set_xlabel(describe_level(mode, level), fontsize=7, labelpad=2)
        for unused in row[len(images) :]:
            unused.set_axis_off()
        row[0].set_ylabel(mode)
    return figure


def masks(findings: Findings) -> Figure:
    image, blocks = findings.examples["ladder/clean"][0], Blocks(**findings.settings.blocks)
    kinds = {"separation": blocks.separation, "occlusion": blocks.occlusion}
    figure, grid = panels(2, max(blocks.grid**2, len(blocks.masks)), (1.4, 1.3))
    for row, (kind, views) in zip(grid, kinds.items(), strict=True):
        boxes = blocks.boxes(*image.shape[:2])[views]
        for axes, (top, left, bottom, right) in zip(row, boxes, strict=False):
            shown = (image // 6 + 213).astype(np.uint8)
            shown[top:bottom, left:right] = image[top:bottom, left:right]
            picture(axes, shown)
        for unused in row[len(boxes) :]:
            unused.set_axis_off()
        row[0].set_ylabel(kind)
    return figure


def measures(findings: Findings) -> Figure:
    """Each mode with its own measure, or with all three where it has none."""
    table = findings.degraded("measures")
    table = table[(table["mode"] == table["measure"]) | ~table["mode"].isin(MEASURES)]
    groups = [(mode, *each) for mode, rows in by(table, "mode") for each in by(rows, "measure")]
    columns = min(len(groups), 3)
    figure, grid = panels(-(-len(groups) // columns), columns)
    for axes, (mode, measure, rows) in zip(grid.flat, groups, strict=False):
        for low, high in (("p5", "p95"), ("q1", "q3")):
            axes.fill_between(rows["level"], rows[low], rows[high], color=BLUE, alpha=0.17, lw=0)
        axes.plot(rows["level"], rows["median"], "o-", color=BLUE)
        axes.set(xlabel=f"level of {mode}", ylabel=f"{measure} measure", xticks=rows["level"])
        axes.set_title(f"rank correlation {rows['rank_correlation'].iloc[0]:.2f}")
    for unused in grid.flat[len(groups) :]:
        unused.set_axis_off()
    return figure
