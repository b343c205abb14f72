"""The reports, models and figures that a run can have, and what each of them needs."""

from collections.abc import Collection
from typing import NamedTuple

from eyechart.analysis.contents import (
    DEGRADED,
    DEGRADED_BLOCKS,
    FAULTS,
    LABELS,
    POSITIVE,
    RELATIONS,
    REPAIR,
    SHIPPING,
    TRAINING,
)
from eyechart.subjects.card import SHIPPED

REPAIRED_FILE = "repaired.onnx"
EXPORTED = "model.onnx"  # Only a shipped model of some kinds has this beside it.
REPORTS = ("report.html", "summary.json", "summary.md", "junit.xml")

MODELS = {SHIPPED: SHIPPING, REPAIRED_FILE: REPAIR}


class Figure(NamedTuple):
    module: str  # It has a function of the figure's name.
    title: str
    needs: tuple[str, ...]
    # Its part of the page. If None, the page draws its own version, to fit any screen.
    part: str | None = None


FIGURES = {
    "ladder": Figure("inputs", "The degradations", (DEGRADED,)),
    "masks": Figure("inputs", "The blocks", (LABELS,), "blocks"),
    "measures": Figure("adaptation", "Measured against true degradation", (TRAINING, DEGRADED), "adaptation"),
    "accuracy_by_level": Figure("reported", "Accuracy by level", (LABELS, DEGRADED)),
    "class_levels": Figure("reported", "Accuracy by class and level", (LABELS, DEGRADED)),
    "confusion": Figure("reported", "Confusion on clean images", (LABELS,)),
    "rho_by_class": Figure("reported", "How blocks vote, by class", (LABELS,), "blocks"),
    "effects": Figure("reported", "The relations by level", (LABELS, DEGRADED_BLOCKS), "blocks"),
    "invariance": Figure("reported", "Changes that should not matter", (RELATIONS,)),
    "pipelines_by_level": Figure("pipelines", "Each pipeline by level", (TRAINING, DEGRADED), "pipelines"),
    "repairs": Figure("pipelines", "What each repair gains", (TRAINING,), "pipelines"),
    "comparison": Figure("pipelines", "Three selections compared", (TRAINING,), "pipelines"),
    "reliability": Figure("pipelines", "Can the score be believed?", (SHIPPING,), "model"),
    "faults": Figure("pipelines", "Seeded faults", (FAULTS,), "blocks"),
    "robustness": Figure(
        "adaptation", "Training level against evaluation level", (TRAINING, DEGRADED), "adaptation"
    ),
    "adaptive": Figure("adaptation", "Traditional against adaptive", (TRAINING,), "adaptation"),
    "adaptive_by_levels": Figure(
        "adaptation", "Adaptation by number of levels", (TRAINING, DEGRADED), "adaptation"
    ),
    "adaptive_summary": Figure("adaptation", "Mean gains of adaptation", (TRAINING, DEGRADED), "adaptation"),
    "reduction": Figure("adaptation", "Random subsets as a control", (TRAINING,), "adaptation"),
    "rho_groups": Figure("study_one", "Positive against negative groups", (POSITIVE,), "studies"),
    "p_values": Figure("study_one", "The four tests", (POSITIVE,), "studies"),
    "enhancement": Figure("study_two", "Original against augmented", (TRAINING, POSITIVE), "studies"),
    "rho_scatter": Figure("study_two", "Which labels were changed", (TRAINING, POSITIVE), "studies"),
    "block_votes": Figure("study_two", "One image and its blocks", (TRAINING, POSITIVE), "studies"),
    "threshold_map": Figure("study_two", "All pairs of thresholds", (TRAINING, POSITIVE), "studies"),
    "mask_sweep": Figure("study_two", "Other masks and weights", (TRAINING, POSITIVE), "studies"),
}
FORMATS = ("png", "pdf")


def figures_for(traits: Collection[str]) -> list[str]:
    return [name for name, figure in FIGURES.items() if set(figure.needs) <= set(traits)]
