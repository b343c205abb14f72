"""Validating the layers of settings that users give, and merging them."""

import copy
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from eyechart.errors import InputError, nearest
from eyechart.settings.files import Layer, find_config, read_config
from eyechart.settings.sections import Config
from eyechart.settings.specs import Kind, locate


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
    """Merge the layers, of which later ones win. Mappings are merged, and lists are replaced."""
    result: Layer = {}
    for key, value in (item for layer in layers for item in layer.items()):
        both = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both else copy.deepcopy(value)
    return result


def custom_features(name: str) -> Layer:
    """The user's own features, wherever a config file defines them."""
    file = find_config(name)
    config = prepared(read_config(file), file.parent, name)
    layers = (config, *(config.get("datasets") or ()))
    return merged(*(layer.get("custom", {}).get("features", {}) for layer in layers))


def _explain(error: Any) -> str:
    steps = [str(step + 1 if isinstance(step, int) else step) for step in error["loc"] if step != "[key]"]
    value = error["input"]
    match error["type"]:
        case "value_error":
            cause = str(error["ctx"]["error"])
        case "missing":
            cause = "it must be given"
        case "literal_error":
            valid = re.findall(r"'(.*?)'", error["ctx"]["expected"])
            cause = f"{value!r} is not valid. {nearest(str(value), valid)}"
        case "string_pattern_mismatch":
            cause = f"{value!r} is not a valid name; use letters, digits, - and _"
        case "model_type" | "dict_type":
            cause = f"{value!r} is not valid: expected lines of the form `setting: value`"
        case _:
            cause = f"{value!r} is not valid: {error['msg'][0].lower()}{error['msg'][1:]}"
    return f"{'.'.join(steps)}: {cause}".removeprefix(": ")


def _locate_files(layer: Layer, base: Path) -> None:
    for key in ("path", "frost", "field"):
        if layer.get(key):
            layer[key] = str(base.absolute() / Path(layer[key]).expanduser())
    model, custom = layer.get("model", {}), layer.get("custom", {})
    for part in (model, *model.get("others", ()), model.get("baseline") or {}):
        if part.get("path"):
            part["path"] = locate(part["path"], base)
        if part.get("transform"):
            part["transform"] = locate(part["transform"], base, [Kind.FUNCTION])
    for part in custom.get("features", {}).values():
        part["path"] = locate(part["path"], base, [Kind.NETWORK, Kind.FUNCTION, Kind.HUB])
    for part in custom.get("degradations", {}).values():
        part["path"] = locate(part["path"], base, [Kind.FUNCTION])
