"""This draws figures by name."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib

from eyechart.report.contents import FIGURES
from eyechart.report.figures import adaptation, inputs, pipelines, reported, study_one, study_two
from eyechart.report.figures.data import FigureData
from eyechart.report.figures.style import style

_MODULES = {
    module.__name__.rpartition(".")[2]: module
    for module in (adaptation, inputs, pipelines, reported, study_one, study_two)
}
_OPTIONS: dict[str, Any] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def draw(data: FigureData, name: str, formats: Sequence[str] = ("png",)) -> dict[str, bytes]:
    """Return the content of the figure's file in each format."""
    files = {}
    with matplotlib.rc_context(style()):
        figure = getattr(_MODULES[FIGURES[name].module], name)(data)
        figure.set_dpi(matplotlib.rcParams["savefig.dpi"])
        # Saving would lay it out again for each format, and draw it twice.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        for suffix in formats:
            figure.savefig(stream := io.BytesIO(), format=suffix, **_OPTIONS[suffix])
            files[suffix] = stream.getvalue()
    return files
