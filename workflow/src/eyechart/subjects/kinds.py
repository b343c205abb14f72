"""Opening each kind of trained classifier as a `Subject`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from eyechart.blocks import Blocks, as_cut, enlarged
from eyechart.core.settings import Settings, Trained
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import FRAME
from eyechart.errors import InputError
from eyechart.parts.function import load_function
from eyechart.parts.hub import Habits, HubFolder, habits_of
from eyechart.parts.module import Module, is_module
from eyechart.parts.network import Network
from eyechart.parts.spec import Kind, kind_of
from eyechart.subjects.subject import Card, Subject


@dataclass(frozen=True)
class Opener:
    name: str
    given: Trained
    settings: Settings
    threads: int = 1

    @classmethod
    def of_json(cls, model: Mapping[str, Any], settings: Settings, threads: int) -> "Opener":
        return cls(model["name"], Trained(**model["given"]), settings, threads)

    def open(self, model: Any = None) -> Subject:
        """What `given.path` names, or else `model`: a torch module, a loaded model or a callable."""
        if spec := self.given.path:
            kinds = {
                Kind.NETWORK: self._network,
                Kind.FUNCTION: lambda spec: self._callable(load_function(spec)),
                Kind.HUB: self._hub,
                Kind.SAVED: self._file,
            }
            return kinds[kind_of(spec)](spec)
        if is_module(model):
            return self._module(model, habits_of(model))
        if callable(model):
            return self._callable(lambda pictures: model(pictures.copy()))
        return self._saved(model)

    def _callable(self, function: Callable[[np.ndarray], Any]) -> Subject:
        return self._subject(lambda pictures, _: function(pictures), {})

    def _network(self, path: str) -> Subject:
        network, given = Network(path, self.threads, self.settings.model.device), self.given
        feed = network.feed(given.mean, given.std, given.bgr)
        return self._subject(
            lambda pictures, other: network(pictures, other or feed),
            network.metadata.frame | ({"shape": network.size} if network.size else {}),
            fixed=bool(network.size),
            classes=network.metadata.classes,
            device=network.device,
            feed=None if network.takes_pixels else feed,
        )

    def _hub(self, spec: str) -> Subject:
        folder = HubFolder(spec)
        return self._module(*folder.load(self.threads, self.settings.model.device), folder.revision)

    def _module(self, torch_module: Any, habits: Habits, revision: str | None = None) -> Subject:
        module, given = Module(torch_module, self.name), self.given
        feed = habits.feed.overlaid(given.mean, given.std, given.bgr)
        feed.require_fit(module.channels, self.name)
        return self._subject(
            lambda pictures, other: module(pictures, other or feed),
            habits.frame or {},
            classes=habits.classes,
            device=module.device,
            revision=revision,
            feed=None if habits.frame and feed == habits.feed else feed,
        )

    def _file(self, path: str) -> Subject:
        from eyechart.model import load  # Slow to import.

        return self._saved(load(path, self.settings.custom.own_features))

    def _saved(self, model: Any) -> Subject:
        """Its blocks are voted on as they are, as in its training."""
        from eyechart.model import Model

        if not isinstance(model, Model):
            raise InputError(
                f"the model must be a callable, a torch module or a path, not {type(model).__name__}"
            )
        frame = self._frame({"framing": model.framing, "shape": model.shape}, fixed=True)
        return Subject(
            Card(self.name, frame, model.classes, "CPU"),
            lambda pictures, _: model.examine(pictures, rectified=pictures.shape[1:3] == frame.shape)[0],
            fill=as_cut,
            window=model.window,
        )

    def _subject(
        self,
        answer: Callable[[np.ndarray, Any], Any],
        stated: Mapping[str, Any],
        fixed: bool = False,
        **known: Any,
    ) -> Subject:
        known["classes"] = self.given.classes or known.get("classes")
        fill = enlarged if fixed or self.settings.model.resize_blocks else as_cut
        return Subject(Card(self.name, self._frame(stated, fixed), **known), answer, fill)

    def _frame(self, stated: Mapping[str, Any], fixed: bool) -> Frame:
        """What the user asks for, or else what the model states, or else the default."""
        settings, own = self.settings, Frame(**stated)
        if fixed and settings.size and tuple(settings.size) != own.shape:
            takes, size = (f"{height} x {width}" for height, width in (own.shape, settings.size))
            raise InputError(f"{self.name} takes {takes} px, but size is {size}")
        if (
            settings.imagenet_c_framing
            and tuple(settings.size or stated.get("shape") or FRAME.shape) == FRAME.shape
        ):
            own, stated = FRAME, asdict(FRAME)
        framing = settings.framing or own.framing
        frame = Frame(
            framing,
            settings.size or own.shape,
            self.given.crop or (own.crop if "framing" not in stated or framing == own.framing else 1),
            self.given.interpolation or own.interpolation,
        )
        Blocks.of(settings).require_room(frame.shape)
        return frame
