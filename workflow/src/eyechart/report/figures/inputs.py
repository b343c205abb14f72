"""What the classifier is shown."""

import numpy as np
from matplotlib.figure import Figure

from eyechart.blocks import Blocks
from eyechart.charts.findings import Findings
from eyechart.charts.style import panels, picture
from eyechart.degrade.modes import degradation_of


def ladder(findings: Findings) -> Figure:
    modes = [
        key.split("/")[1] for key in findings.examples if key.startswith("ladder/") and key != "ladder/clean"
    ]
    figure, grid = panels(
        len(modes), max(len(findings.examples[f"ladder/{mode}"]) for mode in modes), (1.1, 1.15)
    )
    for row, mode in zip(grid, modes, strict=True):
        images = findings.examples[f"ladder/{mode}"]
        for level, (axes, image) in enumerate(zip(row, images, strict=False), 1):
            picture(axes, image, f"level {level}" if mode == modes[0] else "")
            axes.set_xlabel(degradation_of(mode, findings.settings).describe(level), fontsize=7, labelpad=2)
        for unused in row[len(images) :]:
            unused.set_axis_off()
        row[0].set_ylabel(mode.replace("_", "\n"))
    return figure


def masks(findings: Findings) -> Figure:
    image, blocks = findings.examples["ladder/clean"][0], Blocks.of(findings.settings)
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
