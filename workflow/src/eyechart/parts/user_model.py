"""A user's trained classifier, with its answers turned into class indices."""

import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence

import numpy as np

from eyechart.errors import InputError
from eyechart.parts.function import load_function
from eyechart.parts.network import Network
from eyechart.parts.spec import split_spec


class UserModel:
    """Maps RGB images (n, height, width, 3) to indices into `data_classes`.

    `classes` is the order of the model's scores. For images without labels `data_classes` is None, and
    the result is a code that is equal for equal answers.
    """

    def __init__(
        self,
        spec: str,
        data_classes: Sequence[str] | None,
        classes: Sequence[str] | None = None,
        mean: Sequence[float] | None = None,
        std: Sequence[float] | None = None,
    ):
        self.spec = spec
        self._answer: Callable[[np.ndarray], object]
        if split_spec(spec)[1]:
            self._answer = load_function(spec)
        else:
            self._answer = network = Network(spec, mean, std)
            classes = classes or network.metadata("classes")
        self._order = [_normal(name) for name in classes or data_classes or ()]
        self._numbered = all(re.fullmatch(r"[+-]?\d+", name) for name in self._order)
        self._ambiguous = not classes and self._numbered and self._order != sorted(self._order, key=int)
        self._index = None if data_classes is None else {name: i for i, name in enumerate(data_classes)}
        if data_classes is not None and sorted(self._order) != sorted(data_classes):
            raise InputError(
                f"{spec}: its classes ({_some(self._order)}) are not the data's ({_some(data_classes)})"
            )

    def __call__(self, images: np.ndarray) -> np.ndarray:
        names = self._names(np.asarray(self._answer(images)), len(images))
        if self._index is None:
            return np.array([zlib.crc32(name.encode()) >> 1 for name in names])
        if unknown := sorted(set(names) - set(self._index)):
            raise InputError(
                f"{self.spec}: answered {_some(unknown)}, but the classes are {_some(self._order)}"
            )
        return np.array([self._index[name] for name in names])

    def _names(self, answers: np.ndarray, count: int) -> list[str]:
        if answers.ndim > 1:
            answers = answers.squeeze(
                tuple(axis for axis in range(1, answers.ndim) if answers.shape[axis] == 1)
            )
        if answers.ndim not in (1, 2) or len(answers) != count:
            raise InputError(
                f"{self.spec}: expected {count} labels or ({count}, classes) scores, not {answers.shape}"
            )
        if answers.ndim == 2:
            return self._best(answers)
        if answers.dtype.kind not in "biuf":
            return [_normal(answer) for answer in answers]
        if not np.all(answers % 1 == 0):
            raise InputError(f"{self.spec}: gave one score an image; return labels, or one score a class")
        # A number names the class that is called so or, where classes have other names, its position.
        known = {int(name): name for name in self._order} if self._numbered else dict(enumerate(self._order))
        return [known.get(int(answer), str(int(answer))) for answer in answers]

    def _best(self, scores: np.ndarray) -> list[str]:
        if scores.dtype.kind not in "biuf" or np.isnan(scores).any():
            raise InputError(f"{self.spec}: gave scores that are not numbers")
        order = self._order or [str(column) for column in range(scores.shape[1])]
        if scores.shape[1] != len(order):
            raise InputError(
                f"{self.spec}: gave {scores.shape[1]} scores an image, "
                f"but there are {len(order)} classes ({_some(order)})"
            )
        if self._ambiguous:
            raise InputError(
                f"{self.spec}: the classes sort differently as text ({_some(order)}) and as numbers, "
                "so give the order of its scores as model.classes in a config"
            )
        return [order[column] for column in scores.argmax(axis=1)]


def _normal(name: object) -> str:
    return unicodedata.normalize("NFC", str(name))


def _some(names: Sequence[str]) -> str:
    return ", ".join([*names[:10], "..."] if len(names) > 10 else names)
