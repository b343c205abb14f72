"""The form in which a network takes its images."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np


class Inlet(NamedTuple):
    name: str
    type: Any
    channels_first: bool
    channels: int
    size: tuple[int, int] | None  # These two are known if they are fixed.
    batch: int | None
    missing_axis: int | None = None  # It may lack that of the batch, 0, or that of its one channel, 1.

    @classmethod
    def of(cls, name: str, kind: Any, axes: Sequence[Any]) -> "Inlet | None":
        """Read an input's axes, each a size or a name. There is no inlet if they are not those of images."""
        missing = _missing_axis(axes) if len(axes) == 3 else None
        axes = axes if missing is None else [*axes[:missing], 1, *axes[missing:]]
        shape = [size if isinstance(size, int) and size > 0 else None for size in axes]
        if len(shape) != 4 or not {shape[1], shape[3]} & {1, 3, None}:
            return None
        named_last = shape[3] is None and (shape[1] is not None or _starts(axes[3], "c"))
        first = shape[1] in (1, 3) or not (shape[3] in (1, 3) or named_last)
        height, width = shape[2:] if first else shape[1:3]
        size = (height, width) if height and width else None
        return cls(name, kind, first, shape[1 if first else 3] or 3, size, shape[0], missing)

    @property
    def unbatched(self) -> bool:
        return self.missing_axis == 0

    def parts(self, batch: np.ndarray, step: int) -> Iterator[np.ndarray]:
        """Split a batch into parts of the fixed size, filling up the last, or else into parts of `step`."""
        for start in range(0, len(batch), self.batch or step):
            part = batch[start : start + (self.batch or step)]
            yield part if self.batch in (None, len(part)) else np.resize(part, (self.batch, *part.shape[1:]))

    def given(self, part: np.ndarray) -> dict[str, np.ndarray]:
        """The inputs that onnxruntime takes for one part of a batch."""
        is_spare = self.missing_axis is not None and part.ndim == 4
        return {self.name: part.squeeze(self.missing_axis) if is_spare else part}


def _missing_axis(axes: Sequence[Any]) -> int:
    """Three axes are those of one image if one of them can be its channels, and else of grey images."""
    has_channels = any(axis in (1, 3) or _starts(axis, "c") for axis in (axes[0], axes[2]))
    is_open = not any(isinstance(axis, int) for axis in axes) and not _starts(axes[0], "n", "b")
    return 0 if has_channels or is_open else 1


def _starts(axis: Any, *letters: str) -> bool:
    return isinstance(axis, str) and axis.casefold().startswith(letters)
