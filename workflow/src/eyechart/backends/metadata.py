"""The metadata of an ONNX file: our own entries, ONNX's `Image.*` entries, and those of Ultralytics."""

import ast
import json
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from eyechart.backends.normalisation import RANGES, Normalisation
from eyechart.backends.outputs import NO_CLASSIFIER
from eyechart.backends.preprocessing import Preprocessing
from eyechart.errors import InputError
from eyechart.settings.sections import Framing, Interpolation, KeptShare, Resized, Size
from eyechart.settings.values import Label, Several

_OTHER_TASKS = ("detect", "segment", "pose", "obb")
_PIXEL_RANGES = {
    "nominalrange_0_255": RANGES["0 to 255"],
    "normalized_0_1": RANGES["0 to 1"],
    "normalized_1_1": RANGES["-1 to 1"],
    "nominalrange_16_235": Normalisation((-16 / 219,), (1 / 219,)),
}


class Metadata:
    def __init__(self, path: str, entries: Mapping[str, str]):
        self._path, self._entries = path, {key.casefold(): value for key, value in entries.items()}

    @property
    def preprocessing(self) -> Preprocessing:
        if (task := self._entries.get("task")) in _OTHER_TASKS:
            raise InputError(f"{self._path}: its task is to {task}, and {NO_CLASSIFIER}")
        return Preprocessing(
            self.classes, self.frame, self.normalisation, bool(self._get("multi_label", bool))
        )

    @property
    def classes(self) -> list[str] | None:
        kind = list[Label] | dict[int, Label]
        names = self._get("classes", kind) or self._get("id2label", kind)
        names = names or self._get("names", kind, ast.literal_eval)
        if isinstance(names, dict):
            return [names.get(index, str(index)) for index in range(max(names) + 1)]
        return names

    @property
    def normalisation(self) -> Normalisation | None:
        """The normalisation that the file states, or None if it says nothing about it."""
        mean, std = (self._get(key, Several[float]) for key in ("mean", "std"))
        named = _PIXEL_RANGES.get(self._entries.get("image.nominalpixelrange", "").casefold())
        bgr = self._entries.get("image.bitmappixelformat", "").casefold().startswith("bgr")
        if mean or std:
            return Normalisation().overlaid(mean, std, bgr)
        return (named or Normalisation()).overlaid(None, None, bgr) if named or bgr else None

    @property
    def frame(self) -> dict[str, Any]:
        """Those fields of a `Frame` that the file states."""
        shape, defaults = self._get("size", Size) or self._get("imgsz", Size), {}
        if (
            self._entries.get("task") == "classify"
        ):  # Ultralytics squeezes the image, unless it takes a square.
            defaults = {
                "framing": "resize" if len(set(shape or ())) > 1 else "centre",
                "interpolation": "bilinear",
            }
        stated = {
            "framing": self._get("framing", Framing, lambda text: text.strip('"')),
            "shape": shape,
            "resized": self._get("resize", Resized),
            "floored": self._get("floored", bool),
            "crop": self._get("crop", KeptShare),
            "interpolation": self._get("interpolation", Interpolation, lambda text: text.strip('"')),
        }
        return defaults | {key: value for key, value in stated.items() if value}

    def _get(self, key: str, kind: Any, parse: Callable[[str], Any] = json.loads) -> Any:
        if key not in self._entries:
            return None
        try:
            return TypeAdapter(kind).validate_python(parse(self._entries[key]))
        except (ValueError, SyntaxError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "It must be JSON"
            raise InputError(
                f"{self._path}: the metadata entry {key} cannot be {self._entries[key][:80]}. {cause}."
            ) from None
