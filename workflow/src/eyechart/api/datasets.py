"""The items of a torch Dataset or DataLoader, or of a Hugging Face Dataset, read one at a time."""

import copy
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from eyechart.data.entries import ONE_LABEL
from eyechart.errors import InputError, some_of

ORIGIN = "the dataset"
IMAGE_KEYS = ("pixel_values", "image", "img", "images", "x", "input")
_WHOLE = ("SequentialSampler", "RandomSampler", "WeightedRandomSampler")  # These draw on all of a dataset.
LABEL_KEYS = ("label", "labels", "target", "class", "fine_label", "y")


@dataclass(frozen=True)
class Items:
    dataset: Any
    indices: Sequence[int]
    collate: Callable[[list[Any]], Any] | None = None  # A loader's own, which may do the preprocessing.
    _lock: Any = field(default_factory=threading.Lock)  # A dataset need not be safe for threads.

    @classmethod
    def of(cls, data: Any, scratch: Path) -> "Items":
        """A dataset that can only be iterated over is first written to the folder `scratch`."""
        if isinstance(data, Mapping):
            raise InputError(f"{ORIGIN}: give one of its splits: {some_of(data)}")
        is_loader = hasattr(data, "collate_fn")
        dataset, collate = (data.dataset, data.collate_fn) if is_loader else (data, None)
        collate = None if getattr(collate, "__module__", "").startswith("torch.") else collate
        if not hasattr(dataset, "__len__") or any(
            kind.__name__ == "IterableDataset" for kind in type(dataset).__mro__
        ):
            spooled = Spool.of(
                (_pair(item, collate, _label_key(dataset)) for item in dataset), scratch, _features(dataset)
            )
            return cls(spooled, range(len(spooled.labels)))
        if (
            is_loader
            and type(
                sampler := getattr(data.batch_sampler, "sampler", data.batch_sampler or data.sampler)
            ).__name__
            not in _WHOLE
        ):
            return cls(dataset, np.unique(np.hstack(list(sampler))).tolist(), collate)
        return cls(dataset, range(len(dataset)), collate)

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        """Return an image and its label, which may be None."""
        with self._lock:
            return _pair(self.dataset[self.indices[index]], self.collate, _label_key(self.dataset))

    @property
    def labels(self) -> list[Any] | None:
        labels = self._stored_labels or [self[index][1] for index in range(len(self))]
        return None if all(label is None or label == -1 for label in labels) else labels

    @property
    def names(self) -> Sequence[str]:
        """The names of the classes, unless the dataset maps its labels on."""
        base = _chain(self.dataset)[-1]
        if key := _label_key(base):
            return _features(base)[key].names if self._stored_labels or base is not self.dataset else ()
        return () if getattr(base, "target_transform", None) else list(getattr(base, "classes", ()))

    @cached_property
    def _stored_labels(self) -> list[Any] | None:
        """The labels that can be had without decoding an image, if they are those that are yielded."""
        if isinstance(self.dataset, Spool):
            return self.dataset.labels
        if not ((key := _label_key(self.dataset)) and hasattr(self.dataset, "select_columns")):
            return None
        column = list(self.dataset.with_format(None).select_columns([key])[key])
        labels = [column[index] for index in self.indices]
        one_of_each = {label: index for index, label in enumerate(labels)}
        return labels if all(self[index][1] == label for label, index in one_of_each.items()) else None

    def before_transform(self) -> tuple["Items", Callable[[Any], Any]] | None:
        """Return the same items without the dataset's `transform`, and that transform, if they come apart."""
        *wrappers, base = chain = [copy.copy(each) for each in _chain(self.dataset)]
        if self.collate or not callable(transform := getattr(base, "transform", None)):
            return None
        for wrapper, inner in zip(wrappers, chain[1:], strict=True):
            wrapper.dataset = inner
        with suppress(Exception):  # A dataset of the user's own may not allow it.
            base.transform = None
            raw = replace(self, dataset=chain[0])
            if np.array_equal(transform(raw[0][0]), self[0][0]):
                return raw, transform
        return None


@dataclass(frozen=True)
class Spool:
    folder: Path
    labels: list[Any]
    features: Mapping[str, Any]
    restore: Callable[[np.ndarray], Any]

    @classmethod
    def of(cls, pairs: Iterable[tuple[Any, Any]], folder: Path, features: Mapping[str, Any]) -> "Spool":
        labels = []
        restore: Callable[[np.ndarray], Any] = np.asarray
        for index, (image, label) in enumerate(pairs):
            if isinstance(image, Image.Image):
                image, restore = image if image.mode == "L" else image.convert("RGB"), Image.fromarray
            elif hasattr(image, "detach"):
                import torch

                restore = torch.from_numpy
            np.save(folder / f"{index}.npy", image)
            labels.append(label)
        return cls(folder, labels, features, restore)

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        return self.restore(np.load(self.folder / f"{index}.npy")), self.labels[index]


def _pair(
    item: Any, collate: Callable[[list[Any]], Any] | None, label_key: str | None = None
) -> tuple[Any, Any]:
    item = collate([item]) if collate else item
    if isinstance(item, Mapping):
        pictures = [key for key, value in item.items() if isinstance(value, Image.Image)]
        if not (image_key := next((key for key in (*IMAGE_KEYS, *pictures) if key in item), None)):
            raise InputError(
                f"{ORIGIN}: none of the keys {some_of(item)} holds an image; call that one `image`"
            )
        label_key = next((key for key in (label_key, *LABEL_KEYS) if key in item), None)
        if not label_key and len(item) > 1:
            others = some_of(key for key in item if key != image_key)
            question = f"which of {others} is the class? Call it `label`, or drop them all"
            raise InputError(f"{ORIGIN}: {ONE_LABEL if 'objects' in item else question}")
        image, label = item[image_key], item.get(label_key)
    else:
        image, label, *_ = (*item, None) if isinstance(item, tuple | list) else (item, None)
    if str(getattr(image, "dtype", "")) == "torch.bfloat16":  # NumPy has no such type.
        image = image.float()
    if collate:
        image, label = image[0], None if label is None else label[0]
    if isinstance(label, Mapping | Image.Image) or getattr(label, "ndim", 0) > 1:
        raise InputError(f"{ORIGIN}: {ONE_LABEL}")
    return image, np.asarray(label).tolist() if hasattr(label, "tolist") else label


def _chain(dataset: Any) -> list[Any]:
    """A Subset, and each dataset within it."""
    return (
        [dataset, *_chain(dataset.dataset)]
        if hasattr(dataset, "indices") and hasattr(dataset, "dataset")
        else [dataset]
    )


def _features(dataset: Any) -> Mapping[str, Any]:
    features = getattr(dataset, "features", None)
    return features if isinstance(features, Mapping) else {}


def _label_key(dataset: Any) -> str | None:
    """The column of a Hugging Face Dataset that holds its classes."""
    keys = [key for key, feature in _features(dataset).items() if type(feature).__name__ == "ClassLabel"]
    return keys[0] if len(keys) == 1 else next((key for key in LABEL_KEYS if key in keys), None)
