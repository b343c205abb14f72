"""How a trained model gets its pictures: as the user says, or else as the model does. Nothing is guessed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from eyechart.backends.function import load_object
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.preprocessing import Preprocessing
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import FRAME
from eyechart.errors import InputError, listed
from eyechart.settings.sections import Settings
from eyechart.subjects.model_list import ListedModel
from eyechart.subjects.transform import Transform


@dataclass(frozen=True)
class Feeding:
    model: ListedModel
    settings: Settings

    @cached_property
    def users_transform(self) -> Transform | None:
        spec = self.model.given.transform
        transform = Transform(load_object(spec)) if spec else self.model.transform
        if transform and self._named:
            raise InputError(
                f"{self.model.name}: its transform is all of its preprocessing, so leave out "
                f"{listed(self._named)}"
            )
        return transform

    def transform(self, stated: Preprocessing, channels: int) -> Transform | None:
        """Return the user's transform, or else the library's wherever our copy of that differs from it."""
        if self.users_transform or not stated.own or is_copied(stated, channels):
            return self.users_transform
        settings, shape = self.settings, tuple(stated.frame["shape"])
        if settings.imagenet_c_framing and tuple(settings.size or shape) == FRAME.shape:
            return None
        if self._named and not settings.framing:
            cause = f"only its own library can frame its pictures, which takes no {listed(self._named)}"
            raise InputError(f"{self.model.name}: {cause}. Leave that out, or also give the framing")
        return None if self._named else Transform(stated.own)

    def frame(self, stated: Mapping[str, Any], fixed: bool, needs_size: bool = False) -> Frame:
        """The frame that the user asks for, or else the one that the model states, or else the default."""
        settings, options, default, name = self.settings, self.model.given, Frame(**stated), self.model.name
        if fixed and settings.size and tuple(settings.size) != default.shape:
            takes, size = (f"{height} x {width}" for height, width in (default.shape, settings.size))
            raise InputError(f"{name} takes {takes} px, but size is {size}")
        shape = tuple(settings.size or stated.get("shape") or FRAME.shape)
        if settings.imagenet_c_framing and shape == FRAME.shape:
            default, stated = FRAME, asdict(FRAME)
        if needs_size and not (settings.size or "shape" in stated):
            raise InputError(
                f"{name} does not say what size of image it takes. Give the one it was trained on as "
                "--size, or its `transform`"
            )
        by_resize = options.resize and ("centre" if len(options.resize) == 1 else "resize")
        framing = settings.framing or by_resize or default.framing
        frame = replace(
            default, framing=framing, interpolation=options.interpolation or default.interpolation
        )
        if "framing" in stated and framing != default.framing:
            frame = replace(frame, crop=1, resized=())
        frame = at_size(frame, settings.size or frame.shape)
        if options.crop or options.resize:
            frame = replace(
                frame, crop=1 if options.resize else options.crop or 1, resized=options.resize or ()
            )
        if frame.resized and np.less(frame.resized, frame.shape).any():
            raise InputError(
                f"{name}: an image that is resized to {list(frame.resized)} px is too small for a crop of "
                f"{list(frame.shape)}"
            )
        settings.block_layout.require_room(frame.shape)
        return frame

    @property
    def _named(self) -> list[str]:
        """The settings of the preprocessing that the user has named."""
        options = self.model.given.model_dump(
            include={"mean", "std", "bgr", "crop", "resize", "interpolation"}
        )
        values = {"size": self.settings.size, "framing": self.settings.framing, **options}
        return [name for name, value in values.items() if value is not None]


def is_copied(stated: Preprocessing, channels: int) -> bool:
    """Whether the frame and the normalisation give what the model's own library does."""
    normalisation = stated.normalisation or Normalisation()
    return not stated.own or Transform(stated.own).equals(Frame(**stated.frame), normalisation, channels)


def at_size(frame: Frame, shape: Sequence[int]) -> Frame:
    """At another size, the same share of the image is seen."""
    if tuple(shape) == frame.shape:
        return frame
    return replace(
        frame,
        shape=shape,
        crop=min(frame.shape) / min(frame.resized) if frame.resized else frame.crop,
        resized=(),
    )
