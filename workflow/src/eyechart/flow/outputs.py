"""The tables and figures that a run can have, and what each of them needs."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

# What a run may have: labels; degradations; features and classifiers to train; a positive class;
# label-free relations; a study of faults.
LABELS, DEGRADED, TRAINING, POSITIVE, RELATIONS, FAULTS = [
    "labels",
    "degraded",
    "training",
    "positive",
    "relations",
    "faults",
]

TABLES: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(["robustness", "robustness_summary", "rectification", "repairs"], (LABELS,)),
    **dict.fromkeys(["verification", "verification_classes", "verification_levels"], (LABELS,)),
    **dict.fromkeys(["paper_tests", "rho", "shortcut"], (LABELS,)),
    **dict.fromkeys(
        ["model_levels", "model_class_levels", "model_scores", "model_confusion", "model_failures"], (LABELS,)
    ),
    **dict.fromkeys(["model_verification", "model_verification_classes"], (LABELS,)),
    **dict.fromkeys(["model_verification_levels", "model_paper_tests", "model_rho"], (LABELS,)),
    **dict.fromkeys(["adaptive", "reduction", "measures", "comparison", "refit"], (TRAINING,)),
    **dict.fromkeys(["enhancement", "changes", "block_votes"], (TRAINING, POSITIVE)),
    **dict.fromkeys(["threshold_map", "mask_sweep"], (TRAINING, POSITIVE)),
    **dict.fromkeys(["invariance", "invariance_images"], (RELATIONS,)),
    "faults": (FAULTS,),
}


class Figure(NamedTuple):
    group: str  # Its module in `eyechart.figures`, which has a function of its name.
    title: str
    needs: tuple[str, ...]


FIGURES = {
    "ladder": Figure("inputs", "The degradations", (DEGRADED,)),
    "masks": Figure("inputs", "The blocks", (LABELS,)),
    "measures": Figure("inputs", "Measured against true degradation", (TRAINING, DEGRADED)),
    "accuracy_by_level": Figure("judged", "Accuracy by level", (LABELS, DEGRADED)),
    "confusion": Figure("judged", "Confusion on clean images", (LABELS,)),
    "rho_by_class": Figure("judged", "How blocks vote, by class", (LABELS,)),
    "effects": Figure("judged", "The relations by level", (LABELS, DEGRADED)),
    "invariance": Figure("judged", "Changes that should not matter", (RELATIONS,)),
    "pipelines_by_level": Figure("pipelines", "Each pipeline by level", (TRAINING, DEGRADED)),
    "repairs": Figure("pipelines", "What each repair gains", (LABELS,)),
    "comparison": Figure("pipelines", "Three selections compared", (TRAINING,)),
    "faults": Figure("pipelines", "Seeded faults", (FAULTS,)),
    "robustness": Figure("adaptation", "Training level against evaluation level", (TRAINING, DEGRADED)),
    "adaptive": Figure("adaptation", "Traditional against adaptive", (TRAINING,)),
    "adaptive_by_levels": Figure("adaptation", "Adaptation by number of levels", (TRAINING, DEGRADED)),
    "adaptive_summary": Figure("adaptation", "Mean gains of adaptation", (TRAINING, DEGRADED)),
    "reduction": Figure("adaptation", "Random subsets as a control", (TRAINING,)),
    "rho_groups": Figure("study_one", "Positive against negative groups", (POSITIVE,)),
    "p_values": Figure("study_one", "The four tests", (POSITIVE,)),
    "enhancement": Figure("study_two", "Original against augmented", (TRAINING, POSITIVE)),
    "rho_scatter": Figure("study_two", "Which labels were changed", (TRAINING, POSITIVE)),
    "block_votes": Figure("study_two", "One image and its blocks", (TRAINING, POSITIVE)),
    "threshold_map": Figure("study_two", "All pairs of thresholds", (TRAINING, POSITIVE)),
    "mask_sweep": Figure("study_two", "Other masks and weights", (TRAINING, POSITIVE)),
}
FORMATS = ("png", "pdf")


def tables_for(traits: Collection[str]) -> list[str]:
    return [name for name, needs in TABLES.items() if set(needs) <= set(traits)]


def figures_for(traits: Collection[str]) -> list[str]:
    return [name for name, figure in FIGURES.items() if set(figure.needs) <= set(traits)]
