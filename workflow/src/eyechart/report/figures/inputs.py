"""These figures show what the classifier sees."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from eyechart.core.pixels import resize, with_channels
from eyechart.degrade.modes import degradation_of
from eyechart.report.figures.data import FigureData

CELL, GAP, CAPTION, MARGIN = 112, 6, 22, 44  # Sizes in pixels.
DPI = 130


def ladder(data: FigureData) -> Figure:
    rows = {}
    for mode in data.settings.degraded_modes:
        describe = degradation_of(mode, data.settings).describe
        images = data.examples[f"ladder/{mode}"]
        rows[mode] = [(image, describe(level)) for level, image in enumerate(images, 1)]
    return _sheet(rows)


def masks(data: FigureData) -> Figure:
    image, blocks = data.examples["ladder/clean"][0], data.settings.block_layout

    def shown(top: int, left: int, bottom: int, right: int) -> tuple[np.ndarray, str]:
        faded = (image // 6 + 213).astype(np.uint8)
        faded[top:bottom, left:right] = image[top:bottom, left:right]
        return faded, ""

    kinds = {"separation": blocks.separation, "occlusion": blocks.occlusion}
    boxes = blocks.boxes(*image.shape[:2])
    return _sheet({kind: [shown(*box) for box in boxes[views]] for kind, views in kinds.items()})


def _sheet(rows: Mapping[str, Sequence[tuple[np.ndarray, str]]]) -> Figure:
    """Draw named rows of pictures with captions. One image holds them all, since axes are slow to draw."""
    height, width = len(rows) * (CELL + CAPTION), MARGIN + max(map(len, rows.values())) * (CELL + GAP)
    figure, sheet = Figure((width / DPI, height / DPI)), np.full((height, width, 3), 255, np.uint8)
    axes = figure.add_axes((0, 0, 1, 1))
    for top, (name, cells) in zip(range(0, height, CELL + CAPTION), rows.items(), strict=True):
        axes.text(MARGIN / 2, top + CELL / 2, name.replace("_", "\n"), rotation=90, ha="center", va="center")
        for left, (image, caption) in zip(range(MARGIN, width, CELL + GAP), cells, strict=False):
            tall, wide = shape = [max(side * CELL // max(image.shape[:2]), 1) for side in image.shape[:2]]
            thumbnail = with_channels(resize(image, shape)[None], colour=True)[0]
            sheet[top : top + tall, left : left + wide] = thumbnail
            axes.text(left + wide / 2, top + tall + 4, caption, fontsize=6, ha="center", va="top")
    axes.imshow(sheet, interpolation="none")
    axes.set_axis_off()
    return figure
