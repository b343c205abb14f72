"""All figures share this style, which is safe for colour-blind readers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# The colours are Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#777777"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, "#000000", GREY)
MARKERS = "os^Dv"
SHADES = "cividis"
# Where they are installed, these fonts show class names in other scripts.
FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Noto Sans",
)


def style() -> Any:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(name for name in FALLBACK_FONTS if name in installed)],
        "font.size": 9,
        "text.parse_math": False,  # A class named $a_b$ stays text.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "legend.frameon": False,
        "lines.markersize": 4,
        "image.cmap": SHADES,
        "savefig.dpi": 130,
        "pdf.fonttype": 42,
        "pdf.compression": 1,
    }


def panels(
    rows: int, columns: int, size: tuple[float, float] = (2.7, 2.3), **options: Any
) -> tuple[Figure, np.ndarray]:
    """Make a figure with room for a legend, and its axes of shape (rows, columns)."""
    figure = Figure((max(size[0] * columns + 0.6, 5.5), size[1] * rows + 0.7), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def wrapped_panels(
    count: int, size: tuple[float, float] = (2.7, 2.3), columns: int = 3, **options: Any
) -> tuple[Figure, list[Axes]]:
    """Make `count` panels, in as many rows as they need."""
    columns = count if count <= columns + 1 else columns
    figure, grid = panels(-(-count // columns), columns, size, **options)
    for unused in grid.flat[count:]:
        unused.remove()
    return figure, list(grid.flat[:count])


def label_left(axes: Sequence[Axes], label: str) -> None:
    for each in axes:
        if each.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            each.set_ylabel(label)


def series(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def legend(figure: Figure, columns: int = 4) -> None:
    """Add a legend below the panels, with one entry per label."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)


def percent(axis: Any) -> None:
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


def over_levels(axes: Axes, mode: str, levels: pd.Series) -> None:
    """Frame a panel of scores from 0 to 1 along a mode's levels."""
    axes.set(title=mode, xlabel="level", xticks=levels.unique(), ylim=(0, 1.03))


def band(axes: Axes, x: pd.Series, rows: pd.DataFrame, column: str, **style: Any) -> None:
    """Draw a line with its interval."""
    axes.plot(x, rows[column], **style)
    low, high = rows[f"{column}_low"], rows[f"{column}_high"]
    axes.fill_between(x, low, high, color=style["color"], alpha=0.15, lw=0)


def dots(axes: Axes, y: Any, rows: pd.DataFrame, column: str, scale: float = 1, **style: Any) -> None:
    """Draw values along x, with their intervals."""
    reach = np.abs([rows[column] - rows[f"{column}_low"], rows[f"{column}_high"] - rows[column]])
    axes.errorbar(scale * rows[column], y, xerr=scale * reach, linestyle="none", **style)


def name_rows(axes: Axes, names: Sequence[str], most: int = 30) -> None:
    axes.set_yticks(range(len(names)), [short(name, most) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)


def picture(axes: Axes, image: np.ndarray, title: str = "") -> None:
    axes.imshow(image, cmap="gray", vmin=0, vmax=255)
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_title(title, fontsize=8)


def boxes(axes: Axes, groups: pd.DataFrame, positions: Any, colour: str, label: str, **options: Any) -> None:
    """Draw box plots from rows of the table `rho`: quartiles, a dashed mean, and whiskers to the extremes."""
    names = {"median": "med", "min": "whislo", "max": "whishi"}
    axes.bxp(
        groups.rename(columns=names).drop(columns="label").to_dict("records"),
        positions,
        **options,
        showfliers=False,
        showmeans=True,
        meanline=True,
        manage_ticks=False,
        patch_artist=True,
        boxprops={"facecolor": f"{colour}66", "edgecolor": colour},
        medianprops={"color": colour, "linewidth": 2.5},
        meanprops={"color": "black"},
        whiskerprops={"color": colour},
        capprops={"color": colour},
        label=label,
    )


def short(name: str, most: int = 30) -> str:
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
