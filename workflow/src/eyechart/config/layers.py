"""From the defaults and the user's config to the full settings of each data set."""

import copy
import re
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from eyechart.config.checks import check_settings
from eyechart.config.files import Layer, find_config, read_config
from eyechart.core.home import ROOT
from eyechart.core.predictions import CLEAN
from eyechart.core.settings import Config, Dataset, OwnFeature
from eyechart.degrade import imagenet_c
from eyechart.errors import InputError, nearest
from eyechart.parts.spec import HUB, Kind, backbones, locate

_BACKBONE = re.compile(f"{HUB}[^+]+")


def prepared(layer: Layer, base: Path, origin: str) -> Layer:
    """A user's settings, typed and validated, with the paths in them made absolute from `base`."""
    try:
        layer = Config.model_validate(layer).model_dump(exclude_unset=True)
        for each in (layer, *(layer.get("datasets") or ())):
            _locate_files(each, base)
    except ValidationError as error:
        raise InputError(f"{origin}: {_explain(error.errors()[0])}") from None
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    return layer


def merged(*layers: Layer) -> Layer:
    """Later layers win. Mappings merge, and lists are replaced."""
    result: Layer = {}
    for key, value in (item for layer in layers for item in layer.items()):
        both = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both else copy.deepcopy(value)
    return result


def resolve(config: Layer, origin: str) -> tuple[str, list[Dataset]]:
    """The pattern of the output folders and the settings of each data set, from a `prepared` config."""
    defaults, shared = prepared(read_config(ROOT / "config.yaml"), ROOT, "config.yaml"), dict(config)
    demos, datasets = defaults.pop("datasets"), shared.pop("datasets", None)
    results = shared.pop("results", defaults.pop("results"))
    if datasets:
        layers = [(defaults, merged(shared, dataset)) for dataset in datasets]
    else:
        layers = [(merged(defaults, demo), shared) for demo in demos]
    try:
        found = [_settings(default, named) for default, named in layers]
        if len({results.replace("{dataset}", each.name) for each in found}) < len(found):
            raise InputError("each data set needs a name of its own, and `results` must hold {dataset}")
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    return results, found


def custom_features(name: str) -> Layer:
    """The user's own features, wherever a config file defines them."""
    file = find_config(name)
    config = prepared(read_config(file), file.parent, name)
    layers = (config, *(config.get("datasets") or ()))
    return merged(*(layer.get("custom", {}).get("features", {}) for layer in layers))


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
    if settings.model.baseline and "accuracy" not in named.get("check", {}):
        settings.check.accuracy = None
    sets = {} if imagenet_c.ALL in settings.custom.degradations else {imagenet_c.ALL: imagenet_c.ALEXNET}
    if settings.imagenet_c_framing is None:
        settings.imagenet_c_framing = bool(sets) and set(settings.modes) - {CLEAN} == set(sets)
    settings.modes = list(
        dict.fromkeys([CLEAN, *(each for mode in settings.modes for each in sets.get(mode, [mode]))])
    )
    check_settings(settings)
    return settings


def _own_name(settings: Dataset, backbone: re.Match[str]) -> str:
    """A hub's backbone becomes a feature of the user's own, under a name that a folder can have."""
    name = re.sub(r"[^A-Za-z0-9_-]", "-", backbone[0])
    settings.custom.features[name] = OwnFeature(path=backbone[0])
    return name


def _explain(error: Any) -> str:
    steps = [str(step + 1 if isinstance(step, int) else step) for step in error["loc"] if step != "[key]"]
    given = error["input"]
    match error["type"]:
        case "value_error":
            cause = str(error["ctx"]["error"])
        case "missing":
            cause = "it must be given"
        case "literal_error":
            valid = re.findall(r"'(.*?)'", error["ctx"]["expected"])
            cause = f"{given!r} is not valid. {nearest(str(given), valid)}"
        case "string_pattern_mismatch":
            cause = f"{given!r} is not a valid name; use letters, digits, - and _"
        case "model_type" | "dict_type":
            cause = f"{given!r} is not valid: expected lines of the form `setting: value`"
        case _:
            cause = f"{given!r} is not valid: {error['msg'][0].lower()}{error['msg'][1:]}"
    return f"{'.'.join(steps)}: {cause}".removeprefix(": ")


def _locate_files(layer: Layer, base: Path) -> None:
    for key in ("path", "frost"):
        if layer.get(key):
            layer[key] = str(base.absolute() / Path(layer[key]).expanduser())
    model, custom = layer.get("model", {}), layer.get("custom", {})
    for part in (model, *model.get("others", ()), model.get("baseline") or {}):
        if part.get("path"):
            part["path"] = locate(part["path"], base)
    for part in custom.get("features", {}).values():
        part["path"] = locate(part["path"], base, [Kind.NETWORK, Kind.FUNCTION, Kind.HUB])
    for part in custom.get("degradations", {}).values():
        part["path"] = locate(part["path"], base, [Kind.FUNCTION])
