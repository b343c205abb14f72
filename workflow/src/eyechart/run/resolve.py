"""This merges the defaults and the user's config into the full settings of each data set."""

import re
from functools import partial

from eyechart.core.home import ROOT
from eyechart.core.predictions import CLEAN, FIELD
from eyechart.degrade import imagenet_c
from eyechart.degrade.table import CAMERA, UNSEEN
from eyechart.errors import InputError
from eyechart.run.checks import check_settings
from eyechart.settings.files import Layer, read_config
from eyechart.settings.layers import merged, prepared
from eyechart.settings.sections import Dataset, OwnFeature
from eyechart.settings.specs import HUB, backbones

_BACKBONE = re.compile(f"{HUB}[^+]+")


def resolve(config: Layer, origin: str) -> tuple[str, list[Dataset]]:
    """Return the pattern of the output folders and each data set's settings, given a `prepared` config."""
    defaults, shared = prepared(read_config(ROOT / "config.yaml"), ROOT, "config.yaml"), dict(config)
    demos, datasets = defaults.pop("datasets"), shared.pop("datasets", None)
    results = shared.pop("results", defaults.pop("results"))
    if datasets:
        layers = [(defaults, merged(shared, dataset)) for dataset in datasets]
    else:
        layers = [(merged(defaults, demo), shared) for demo in demos]
    try:
        resolved = [_settings(default, named) for default, named in layers]
        if len({results.replace("{dataset}", each.name) for each in resolved}) < len(resolved):
            raise InputError("each data set needs a name of its own, and `results` must hold {dataset}")
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    return results, resolved


def waived_by_baseline(check: Layer) -> Layer:
    """A baseline takes the place of the floors that the user has not named, unless `accuracy` is named."""
    floors = ("accuracy", "loss", "missed", "false_alarms") if check.get("accuracy") is None else ()
    return dict.fromkeys(name for name in floors if name not in check)


def _settings(defaults: Layer, named: Layer) -> Dataset:
    """Some defaults give way to what the user has named."""
    settings = Dataset.model_validate(merged(defaults, named))
    if settings.model.path and not (named.get("features") or named.get("classifiers")):
        settings.features = settings.classifiers = []
    if not settings.features or ("features" in named and "features" not in named.get("recommend", {})):
        settings.recommend.features = []
    for layer in (settings, settings.recommend):
        layer.features = [_BACKBONE.sub(partial(_own_name, settings), name) for name in layer.features]
    if backbones(settings) and "classifiers" not in named.get("recommend", {}):
        settings.recommend.classifiers.insert(0, "stiff-lin")
    for feature in map(settings.custom.features.__getitem__, backbones(settings)):
        feature.device = feature.device or settings.model.device
    if settings.local.use is None:
        settings.local.use = bool(settings.good or backbones(settings) or "features" not in named)
    if settings.model.baseline or (settings.repair and settings.check.accuracy is None):
        settings.check = settings.check.model_copy(update=waived_by_baseline(named.get("check", {})))
    sets = {} if imagenet_c.ALL in settings.custom.degradations else {imagenet_c.ALL: imagenet_c.ALEXNET}
    if settings.imagenet_c_framing is None:
        settings.imagenet_c_framing = bool(sets) and set(settings.modes) - {CLEAN} == set(sets)
    modes = [each for mode in settings.modes for each in sets.get(mode, [mode])]
    conditions = [*settings.conditions, *[FIELD] * bool(settings.field)]
    if settings.repair:  # It is never fitted or scored on pure degradations alone.
        modes += [UNSEEN] if conditions else [CAMERA, UNSEEN]
    settings.modes = list(dict.fromkeys([CLEAN, *modes, *conditions]))
    check_settings(settings)
    return settings


def _own_name(settings: Dataset, backbone: re.Match[str]) -> str:
    """A hub's backbone becomes a feature of the user's own, under a name that a folder can have."""
    name = re.sub(r"[^A-Za-z0-9_-]", "-", backbone[0])
    settings.custom.features[name] = OwnFeature(path=backbone[0])
    return name
