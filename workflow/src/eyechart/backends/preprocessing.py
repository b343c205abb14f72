"""How a model is meant to be used, as far as it says."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from eyechart.backends.normalisation import Normalisation


@dataclass(frozen=True)
class Preprocessing:
    classes: Sequence[str] | None = None
    frame: Mapping[str, Any] = field(default_factory=dict)  # Fields of a `Frame`.
    normalisation: Normalisation | None = None
    multi_label: bool = False  # Whether each score is a logit of its own.
    # Its library's own way from a PIL image to the input. The frame and the normalisation only copy that.
    own: Callable[[Any], Any] | None = None

    def over(self, other: "Preprocessing") -> "Preprocessing":
        """Fill in from another what this one leaves open."""
        is_complete = "shape" in self.frame and self.normalisation
        return Preprocessing(
            self.classes or other.classes,
            {**({} if "framing" in self.frame else other.frame), **self.frame},
            self.normalisation or other.normalisation,
            self.multi_label or other.multi_label,
            None if is_complete else other.own,
        )

    def as_metadata(self) -> dict[str, str]:
        """Return the entries of an ONNX file from which `Metadata` reads the same."""
        names, scaling = {"shape": "size", "resized": "resize"}, self.normalisation
        values = {names.get(key, key): value for key, value in self.frame.items()}
        values |= {"classes": self.classes, "multi_label": self.multi_label}
        values |= {"mean": scaling.mean, "std": scaling.std} if scaling else {}
        entries = {key: json.dumps(value) for key, value in values.items() if value}
        return entries | ({"Image.BitmapPixelFormat": "Bgr8"} if scaling and scaling.bgr else {})
