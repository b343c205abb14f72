"""These checks cover what the types cannot express: valid names, and settings that must agree."""

from collections.abc import Collection, Iterable

from eyechart.classify import CLASSIFIERS
from eyechart.core.predictions import CLEAN, FIELD, RELATED
from eyechart.core.truth import DEFECTIVE
from eyechart.degrade import imagenet_c
from eyechart.degrade.modes import MOST_LEVELS, degradation_of
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.steps import STEPS
from eyechart.degrade.table import DEGRADATIONS
from eyechart.errors import InputError, nearest
from eyechart.features import FEATURES
from eyechart.settings.sections import Settings
from eyechart.settings.specs import Kind, kind_of

RESERVED = ("model", "recommended", RELATED)
MOST_LENGTH = 1000  # A condition's lens may spread light over this many of a file's pixels.


def check_settings(settings: Settings) -> None:
    _check_conditions(settings)
    _check_names(settings)
    if bool(settings.features) != bool(settings.classifiers):
        raise InputError("features and classifiers: name at least one of each")
    for mode in {*settings.levels, *settings.custom.degradations}:
        if degradation_of(mode, settings).levels > MOST_LEVELS:
            raise InputError(
                f"levels: {mode} may have {MOST_LEVELS - 1} besides the original, which is level 1"
            )
    model = settings.model
    if (model.baseline or model.others) and not model.path:
        raise InputError("model: a baseline, or other models, need a model to be compared with; give --model")
    if not all(each.path for each in (*model.others, *filter(None, [model.baseline]))):
        raise InputError("model: each of `others`, and the baseline, needs a path")
    if settings.repair:
        _check_repair(settings)
    if settings.defective and settings.good in (None, settings.defective):
        raise InputError("defective: it needs another class as `good`")
    if settings.good == DEFECTIVE:
        raise InputError(f"good: name the class without defects, which {DEFECTIVE!r} is not")
    if not settings.weights.separation + settings.weights.occlusion:
        raise InputError("weights: at least one must be above 0")
    for t1, t2 in settings.thresholds:
        if t1 > t2:
            raise InputError(f"thresholds: t1 may not exceed t2, as in [{t1:g}, {t2:g}]")
    for classifier in settings.custom.classifiers.values():
        from eyechart.classify.sklearn_names import sklearn_classifier  # Slow to import, and rarely needed.

        sklearn_classifier(classifier.name, classifier.params)


def _check_conditions(settings: Settings) -> None:
    if settings.field and FIELD in (*settings.conditions, *settings.custom.degradations):
        raise InputError(f"{FIELD}: its pictures become the condition of that name, so rename your own")
    for name, chain in settings.conditions.items():
        if name in (*DEGRADATIONS, *settings.custom.degradations, *RESERVED, imagenet_c.ALL):
            raise InputError(f"conditions: the name {name} is taken by a mode; choose another")
        if not chain:
            raise InputError(f"conditions.{name}: name at least one of {', '.join(STEPS)}")
        _known(f"conditions.{name}", "step", chain, STEPS)
        for key, strength in chain.items():
            step = STEPS[key]
            low, high = (
                (1, 100) if key == "jpeg" else (step.span[0], MOST_LENGTH if step.reach else step.span[1])
            )
            if not low <= strength <= high or (step.whole and strength % 1):
                kind = "a whole number" if step.whole else "a number"
                raise InputError(
                    f"conditions.{name}.{key}: expected {kind} from {low} to {high}, not {strength:g}"
                )


def _check_repair(settings: Settings) -> None:
    model = settings.model
    if not model.path or model.others or model.baseline or settings.features:
        raise InputError("repair: it takes one --model, which is its own baseline, and no features")
    if model.transform:
        raise InputError(
            "repair: it cannot follow a `transform`; state the size, framing, mean and std instead"
        )
    if kind_of(model.path) not in (Kind.NETWORK, Kind.HUB):
        raise InputError(f"repair: {model.path} cannot be repaired, as only networks can; export it to ONNX")


def _check_names(settings: Settings) -> None:
    custom = settings.custom
    kinds = {"features": list(FEATURES), "degradations": [CLEAN], "classifiers": list(CLASSIFIERS)}
    for kind, built_in in kinds.items():
        if taken := [name for name in getattr(custom, kind) if name in (*built_in, *RESERVED)]:
            raise InputError(f"custom.{kind}: the name {taken[0]} is taken")
    for place, layer in (("", settings), ("recommend.", settings.recommend)):
        parts = [part for name in layer.features for part in name.split("+")]
        _known(f"{place}features", "feature", parts, [*FEATURES, *custom.features])
        _known(f"{place}classifiers", "classifier", layer.classifiers, [*CLASSIFIERS, *custom.classifiers])
    _known(
        "modes",
        "mode",
        settings.modes,
        [
            *DEGRADATIONS,
            *custom.degradations,
            *settings.conditions,
            imagenet_c.ALL,
            *[FIELD] * bool(settings.field),
        ],
    )
    _known("levels", "mode", settings.levels, [*DEGRADATIONS.keys() - {CLEAN}, *custom.degradations])
    _known("relations", "relation", settings.relations, RELATIONS)
    _known("check.floors", "tested mode", [floor.mode for floor in settings.check.floors], settings.modes)


def _known(place: str, noun: str, names: Iterable[str], valid: Collection[str]) -> None:
    for name in names:
        if name not in valid:
            raise InputError(f"{place}: there is no {noun} {name!r}. {nearest(name, valid)}")
