"""Drawing figures by name, as PNG and PDF."""

from collections.abc import Collection
from pathlib import Path

from eyechart.figures import adaptation, inputs, judged, pipelines, study_one, study_two
from eyechart.figures.findings import Findings
from eyechart.figures.style import use_style
from eyechart.flow.outputs import FIGURES, FORMATS
from eyechart.store import atomic

_GROUPS = {
    module.__name__.rpartition(".")[2]: module
    for module in (inputs, judged, pipelines, adaptation, study_one, study_two)
}
_UNDATED = {"pdf": {"CreationDate": None}}


def draw_all(findings: Findings, names: Collection[str], folder: Path) -> None:
    """Draw the figures `names`, and remove those of an earlier run that no longer apply."""
    use_style()
    for name in names:
        figure = getattr(_GROUPS[FIGURES[name].group], name)(findings)
        for suffix in FORMATS:
            with atomic(folder / f"{name}.{suffix}") as partial:
                figure.savefig(partial, format=suffix, metadata=_UNDATED.get(suffix))
            figure.set_layout_engine("none")  # Laying out once is enough, and is half the time.
    for stale in (folder / f"{name}.{suffix}" for name in FIGURES if name not in names for suffix in FORMATS):
        stale.unlink(missing_ok=True)
