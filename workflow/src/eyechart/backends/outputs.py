"""Finding a classifier's answer among its outputs, and telling other kinds of model by theirs."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

NO_CLASSIFIER = "eyechart tests only models that give one class to a whole image"
_SCORES = re.compile(r"logit|score|prob|softmax|pred|label|class", re.IGNORECASE)
_FEATURES = re.compile(r"embed|feat|hidden|pool|attention|aux", re.IGNORECASE)
_PLACES = re.compile(r"box|detection|keypoint|pred_mask", re.IGNORECASE)


class NoClassifier(ValueError):
    """The output is that of another kind of model."""


def main_output(output: Any, count: int, widths: Collection[int] = ()) -> Any:
    """Pick the answer to `count` images. `widths` are the numbers of scores that would fit the data."""
    first = output[0] if isinstance(output, list | tuple) and output else output
    if isinstance(first, Mapping) and any(_PLACES.search(str(key)) for key in first):
        raise NoClassifier(f"it is a detector, and {NO_CLASSIFIER}")
    if isinstance(output, tuple | list):
        parts = [np.asarray(plain(part)) for part in output if part is not None]
        alike = len({(part.ndim, part.dtype.kind in "biu") for part in parts}) == 1
        if len(output) == count and (isinstance(output, list) or alike) and parts and parts[0].ndim < 2:
            return output  # One entry for each image.
        named = {"": output} | {str(index): part for index, part in enumerate(parts)}
    elif isinstance(output, Mapping):
        named = {str(key): value for key, value in output.items() if value is not None}
    else:
        return output

    def fitness(name: str) -> tuple[bool, ...]:
        shape = tuple(getattr(named[name], "shape", ()))
        has_rows, width = shape[:1] == (count,), int(np.prod(shape[1:]))
        is_label = width == 1 and "float" not in str(getattr(named[name], "dtype", ""))
        fits = has_rows and (is_label or width in widths), has_rows and width == 1
        return name == "logits", has_rows, not _FEATURES.search(name), *fits, bool(_SCORES.search(name))

    return named[max(named, key=fitness)] if named else None


def plain(value: Any) -> Any:
    """Convert to NumPy. A tensor may need a gradient, lie on a GPU, or have a type that NumPy lacks."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        return (value.double() if value.is_floating_point() else value).numpy()
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    array = np.asarray(value)
    return array.tolist() if array.dtype == object else array
