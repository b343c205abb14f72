"""Typing and validating one layer of settings by the schema."""

import functools
import math
from contextlib import suppress
from typing import Any

import jsonschema
import yaml

from eyechart.config.files import Config, own_yaml
from eyechart.errors import InputError, nearest


@functools.cache
def schema() -> Config:
    """The schema, in which a data set may also hold every other setting."""
    content = own_yaml("workflow/schemas/config.schema.yaml")
    shared = {key: rule for key, rule in content["properties"].items() if key not in ("datasets", "results")}
    dataset = content["properties"]["datasets"]["items"]
    dataset.update(properties=dataset["properties"] | shared, additionalProperties=False)
    return content


def validated(layer: Config) -> Config:
    """The layer with each value in its proper type, or an error that names the first bad setting."""
    layer = _typed(layer, schema())
    for error in jsonschema.Draft202012Validator(schema()).iter_errors(layer):
        place = ".".join(str(step + 1 if isinstance(step, int) else step) for step in error.absolute_path)
        raise InputError(f"{place}: {_explain(error)}".removeprefix(": "))
    return layer


def _explain(error: Any) -> str:
    if error.validator == "additionalProperties":
        valid = error.schema["properties"]
        key = next(str(key) for key in error.instance if key not in valid)
        return f"there is no setting {key!r}. {nearest(key, valid)}"
    if error.validator == "enum":
        return f"{error.instance!r} is not valid. {nearest(str(error.instance), error.validator_value)}"
    if error.validator == "pattern":
        return f"{error.instance!r} is not a valid name; use letters, digits, - and _"
    return error.message


def _typed(value: Any, rule: Config) -> Any:
    """Undo what a command line or YAML does to types. A lone value, or "a,b", stands for a list."""
    kinds = rule.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if "null" in kinds and value in (None, "", "null", "~"):
        return None
    if isinstance(value, dict):
        other = rule.get("additionalProperties") or {}
        return {key: _typed(item, rule.get("properties", {}).get(key, other)) for key, item in value.items()}
    if "object" in kinds and value in (None, ""):
        return {}
    if "array" in kinds and not isinstance(value, list):
        value = [word.strip() for word in str("" if value is None else value).split(",") if word.strip()]
    if isinstance(value, list):
        return [_typed(item, rule.get("items", {})) for item in value]
    if "string" in kinds:
        return value if value is None else str(value)
    value = _scalar(value) if isinstance(value, str) else value
    return int(value) if "integer" in kinds and isinstance(value, float) and value.is_integer() else value


def _scalar(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text) if math.isfinite(number(text)) else text
    with suppress(yaml.YAMLError, ValueError):
        if isinstance(value := yaml.safe_load(text), bool | None):
            return value
    return text
