"""The tables and figures that a run can have, and what each of them needs."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from eyechart.core.settings import Settings
from eyechart.degrade.modes import corruptions_of

RECOMMENDED = "recommended"  # The name of the shipped pipeline as a subject.
REPAIRED_FILE = "repaired.onnx"
REPORTS = ("report.html", "summary.json", "summary.md", "junit.xml")

# What a run may have.
LABELS = "labels"
DEGRADED = "degradations"
DEGRADED_BLOCKS = "blocks of degraded pictures"
TRAINING = "pipelines to train"
POSITIVE = "a positive class"
RELATIONS = "label-free relations"
FAULTS = "a study of faults"
BASELINE = "a baseline to compare with"
REPAIR = "a repaired network"
CORRUPTIONS = "corruptions of ImageNet-C"

MODELS = {"model.eyechart": TRAINING, REPAIRED_FILE: REPAIR}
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
    "look_alikes": (),
    **dict.fromkeys(["inflation", "reliability", "unattended", "unknowns"], (TRAINING,)),
    "corruption_error": (LABELS, CORRUPTIONS),
    **dict.fromkeys(["model_differences", "model_difference_levels"], (BASELINE,)),
    **dict.fromkeys(["model_class_differences", "model_regressions"], (BASELINE,)),
    "repair_routes": (REPAIR,),
}


class Figure(NamedTuple):
    module: str  # It has a function of the figure's name.
    title: str
    needs: tuple[str, ...]
    part: str | None = None  # Of the page. Without one, the page draws the same itself, to fit any screen.


FIGURES = {
    "ladder": Figure("inputs", "The degradations", (DEGRADED,)),
    "masks": Figure("inputs", "The blocks", (LABELS,), "blocks"),
    "measures": Figure("adaptation", "Measured against true degradation", (TRAINING, DEGRADED), "adaptation"),
    "accuracy_by_level": Figure("judged", "Accuracy by level", (LABELS, DEGRADED)),
    "class_levels": Figure("judged", "Accuracy by class and level", (LABELS, DEGRADED)),
    "confusion": Figure("judged", "Confusion on clean images", (LABELS,)),
    "rho_by_class": Figure("judged", "How blocks vote, by class", (LABELS,), "blocks"),
    "effects": Figure("judged", "The relations by level", (LABELS, DEGRADED_BLOCKS), "blocks"),
    "invariance": Figure("judged", "Changes that should not matter", (RELATIONS,)),
    "pipelines_by_level": Figure("pipelines", "Each pipeline by level", (TRAINING, DEGRADED), "pipelines"),
    "repairs": Figure("pipelines", "What each repair gains", (TRAINING,), "pipelines"),
    "comparison": Figure("pipelines", "Three selections compared", (TRAINING,), "pipelines"),
    "reliability": Figure("pipelines", "Can the score be believed?", (TRAINING,), "model"),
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


def traits_of(settings: Settings, *, labelled: bool, trained: bool, baseline: bool) -> list[str]:
    """`trained` says whether the user brings a model."""
    degraded = len(settings.modes) > 1
    present = {
        LABELS: labelled,
        DEGRADED: degraded,
        DEGRADED_BLOCKS: degraded and max((settings.model if trained else settings).block_levels) > 1,
        TRAINING: settings.features,
        POSITIVE: settings.positive is not None,
        RELATIONS: settings.relations,
        FAULTS: settings.features and settings.faults.trials,
        BASELINE: baseline and (labelled or settings.repair),
        REPAIR: settings.repair,
        CORRUPTIONS: corruptions_of(settings),
    }
    return [trait for trait, found in present.items() if found]


def tables_for(traits: Collection[str]) -> list[str]:
    return [name for name, needs in TABLES.items() if set(needs) <= set(traits)]


def figures_for(traits: Collection[str]) -> list[str]:
    return [name for name, figure in FIGURES.items() if set(figure.needs) <= set(traits)]
