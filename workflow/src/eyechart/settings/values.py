"""The types of settings. Each takes a value as YAML, a command line or Python would give it."""

import math
import os
import re
import unicodedata
from contextlib import suppress
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from eyechart.errors import nearest

T = TypeVar("T")


class Section(BaseModel):
    """Settings that belong together."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, defer_build=True, serialize_by_alias=True, validate_default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: Any) -> Any:
        valid = [field.alias or name for name, field in cls.model_fields.items()]
        for key in value if isinstance(value, dict) else ():
            if key not in valid:
                raise ValueError(f"there is no setting {str(key)!r}. {nearest(str(key), valid)}")
        return _mapping(value)

    def without_defaults(self) -> Self:
        """Drop whatever was not given, at every depth, so that reading it is an error."""
        for name, value in list(vars(self).items()):
            if name not in self.model_fields_set:
                del vars(self)[name]
            elif isinstance(value, Section):
                value.without_defaults()
        return self


def setting(default: Any, description: str, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


def or_its_path(kind: type[Section]) -> BeforeValidator:
    """A validator that lets a path stand for a section that holds only that path."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict | Section) else {"path": value},
        json_schema_input_type=str | kind,
    )


def _scalar(value: Any) -> Any:
    """The number or truth value that a text spells, also within lists and mappings."""
    if isinstance(value, list):
        return [_scalar(item) for item in value]
    if isinstance(value, dict):
        return {key: _scalar(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    for number in (int, float):
        with suppress(ValueError):
            return number(value) if math.isfinite(number(value)) else value
    with suppress(yaml.YAMLError, ValueError):
        if isinstance(parsed := yaml.safe_load(value), bool | None):
            return parsed
    return value


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float | os.PathLike) else value


def _nothing(value: Any) -> Any:
    return None if isinstance(value, str) and value in ("", "null", "~") else value


def _mapping(value: Any) -> Any:
    return {} if _nothing(value) is None else value


def listed(value: Any) -> Any:
    """Turn a lone value, or a text such as "a,b", into a list."""
    if value is None or isinstance(value, str | int | float):
        return [word.strip() for word in str("" if value is None else value).split(",") if word.strip()]
    return value.tolist() if hasattr(value, "tolist") else value


def rising(pair: list[float]) -> list[float]:
    if pair[0] >= pair[1]:
        raise ValueError("the first value must lie below the second")
    return pair


def _compiling(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
    return pattern


def _distinct(items: list[T]) -> list[T]:
    if twice := [item for place, item in enumerate(items) if item in items[:place]]:
        raise ValueError(f"{twice[0]!r} is named twice")
    return items


Maybe = Annotated[T | None, BeforeValidator(_nothing)]
Several = Annotated[list[T], BeforeValidator(listed)]
Distinct = Annotated[Several[T], AfterValidator(_distinct)]

Text = Annotated[str, BeforeValidator(_text)]
Label = Annotated[Text, AfterValidator(lambda text: unicodedata.normalize("NFC", text))]
Pattern = Annotated[Text, AfterValidator(_compiling)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]
Named = Annotated[dict[Name, T], BeforeValidator(_mapping)]
Parameters = Annotated[dict[str, Any], BeforeValidator(lambda value: _scalar(_mapping(value)))]


WHOLE = BeforeValidator(_scalar)  # Put this after the limits of an integer, so that 1e3 counts as one.
Count = Annotated[int, Field(ge=1), WHOLE]
Level = Annotated[int, Field(ge=1, le=9), WHOLE]
Share = Annotated[float, Field(ge=0, le=1)]
