"""Drawing figures by name."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib

from eyechart.charts.findings import Findings
from eyechart.charts.style import style
from eyechart.papers.adaptation import figures as adaptation
from eyechart.papers.metamorphic import figures_one, figures_two
from eyechart.report.contents import FIGURES
from eyechart.report.figures import inputs, judged, pipelines

_MODULES = {
    "inputs": inputs,
    "judged": judged,
    "pipelines": pipelines,
    "adaptation": adaptation,
    "study_one": figures_one,
    "study_two": figures_two,
}
_OPTIONS: dict[str, Any] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def draw(findings: Findings, name: str, formats: Sequence[str] = ("png",)) -> dict[str, bytes]:
    """The figure's file in each format."""
    files = {}
    with matplotlib.rc_context(style()):
        figure = getattr(_MODULES[FIGURES[name].module], name)(findings)
        figure.set_dpi(matplotlib.rcParams["savefig.dpi"])
        # Saving would lay it out again for each format, and draw it twice.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        for suffix in formats:
            figure.savefig(stream := io.BytesIO(), format=suffix, **_OPTIONS[suffix])
            files[suffix] = stream.getvalue()
    return files
