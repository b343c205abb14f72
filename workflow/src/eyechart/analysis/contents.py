"""The tables that a run can have, and what each of them needs."""

from collections.abc import Collection, Mapping

from eyechart.degrade.modes import corruptions_of
from eyechart.settings.sections import Settings

# These are the traits that a run may have.
LABELS = "labels"
DEGRADED = "degradations"
DEGRADED_BLOCKS = "blocks of degraded pictures"
TRAINING = "pipelines to train"
SHIPPING = "a model to ship"
COMPARED = "a trained model, or pipelines"
GOOD = "a class of good parts"
POSITIVE = "a positive class"
RELATIONS = "label-free relations"
FAULTS = "a study of faults"
BASELINE = "a baseline to compare with"
REPAIR = "a repaired network"
FIELD = "pictures from the field"
CORRUPTIONS = "corruptions of ImageNet-C"

TABLES: Mapping[str, tuple[str, ...]] = {
    **dict.fromkeys(["robustness", "robustness_summary", "rectification", "repairs"], (LABELS, COMPARED)),
    **dict.fromkeys(["verification", "verification_classes", "verification_levels"], (LABELS,)),
    **dict.fromkeys(["paper_tests", "rho", "shortcut"], (LABELS,)),
    **dict.fromkeys(
        ["model_levels", "model_class_levels", "model_scores", "model_confusion", "model_failures"], (LABELS,)
    ),
    **dict.fromkeys(["model_verification", "model_verification_classes"], (LABELS,)),
    **dict.fromkeys(["model_verification_levels", "model_paper_tests", "model_rho"], (LABELS,)),
    **dict.fromkeys(["adaptive", "reduction", "measures", "comparison"], (TRAINING,)),
    **dict.fromkeys(["enhancement", "changes", "block_votes"], (TRAINING, POSITIVE)),
    **dict.fromkeys(["threshold_map", "mask_sweep"], (TRAINING, POSITIVE)),
    **dict.fromkeys(["invariance", "invariance_images"], (RELATIONS,)),
    "limits": (LABELS, DEGRADED),
    **dict.fromkeys(["field", "field_classes", "field_causes", "field_pictures"], (FIELD,)),
    "faults": (FAULTS,),
    "look_alikes": (),
    **dict.fromkeys(
        ["refit", "inflation", "reliability", "unattended", "unknowns", "locations"], (SHIPPING,)
    ),
    "defects": (GOOD,),
    "corruption_error": (LABELS, CORRUPTIONS),
    **dict.fromkeys(["model_differences", "model_difference_levels"], (BASELINE,)),
    **dict.fromkeys(["model_class_differences", "model_regressions"], (BASELINE,)),
    "repair_routes": (REPAIR,),
}


def traits_of(
    settings: Settings, *, labelled: bool, trained: bool, baseline: bool, ships: bool = False
) -> list[str]:
    """`trained` says whether the user brings a model, and `ships` whether the run trains one."""
    degraded = bool(settings.graded_modes or set(settings.conditions) & set(settings.modes))
    present = {
        LABELS: labelled,
        DEGRADED: degraded,
        DEGRADED_BLOCKS: degraded and max((settings.model if trained else settings).block_levels) > 1,
        TRAINING: settings.features,
        SHIPPING: ships,
        COMPARED: trained or settings.features,
        GOOD: settings.good is not None,
        POSITIVE: settings.positive is not None,
        RELATIONS: settings.relations,
        FAULTS: settings.features and settings.faults.trials,
        BASELINE: baseline and (labelled or settings.repair),
        REPAIR: settings.repair,
        FIELD: settings.field,
        CORRUPTIONS: corruptions_of(settings),
    }
    return [trait for trait, is_present in present.items() if is_present]


def tables_for(traits: Collection[str]) -> list[str]:
    return [name for name, needs in TABLES.items() if set(needs) <= set(traits)]
