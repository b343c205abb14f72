"""Opening each kind of trained classifier as a `Subject`."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from eyechart.backends.function import load_function
from eyechart.backends.hub import HubFolder, Preprocessing, preprocessing_of
from eyechart.backends.module import Module, is_module
from eyechart.backends.network import Network
from eyechart.core.blocks import as_cut, enlarged
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import FRAME
from eyechart.errors import InputError
from eyechart.settings.sections import Settings, Trained
from eyechart.settings.specs import Kind, kind_of
from eyechart.subjects.card import Card
from eyechart.subjects.model_list import ListedModel
from eyechart.subjects.subject import Subject


@dataclass(frozen=True)
class Opener:
    model: ListedModel
    settings: Settings
    threads: int = 1

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def given(self) -> Trained:
        return self.model.given

    def open(self) -> Subject:
        loaded = self.model.loaded
        if spec := self.given.path:
            kinds = {
                Kind.NETWORK: self._network,
                Kind.FUNCTION: lambda spec: self._callable(load_function(spec)),
                Kind.HUB: self._hub,
                Kind.SAVED: self._file,
            }
            return kinds[kind_of(spec)](spec)
        if is_module(loaded):
            return self._module(loaded, preprocessing_of(loaded))
        if callable(loaded):
            return self._callable(lambda pictures: loaded(pictures.copy()))
        return self._saved(loaded)

    def _callable(self, function: Callable[[np.ndarray], Any]) -> Subject:
        return self._subject(lambda pictures, _: function(pictures), {}, kind="function")

    def _network(self, path: str) -> Subject:
        network, given = Network(path, self.threads, self.settings.model.device), self.given
        normalisation = network.normalisation(given.mean, given.std, given.bgr)
        return self._subject(
            lambda pictures, other: network(pictures, other or normalisation),
            network.metadata.frame | ({"shape": network.size} if network.size else {}),
            fixed=bool(network.size),
            kind="network",
            classes=network.metadata.classes,
            device=network.device,
            normalisation=None if network.takes_pixels else normalisation,
        )

    def _hub(self, spec: str) -> Subject:
        folder = HubFolder(spec)
        return self._module(*folder.load(self.threads, self.settings.model.device), folder.revision)

    def _module(
        self, torch_module: Any, preprocessing: Preprocessing, revision: str | None = None
    ) -> Subject:
        module, given = Module(torch_module, self.name), self.given
        normalisation = preprocessing.normalisation.overlaid(given.mean, given.std, given.bgr)
        normalisation.require_fit(module.channels, self.name)
        return self._subject(
            lambda pictures, other: module(pictures, other or normalisation),
            preprocessing.frame or {},
            kind="hub" if revision else "module",
            classes=preprocessing.classes,
            device=module.device,
            revision=revision,
            normalisation=None
            if preprocessing.frame and normalisation == preprocessing.normalisation
            else normalisation,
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
            Card(self.name, "saved", frame, model.classes, "CPU", baseline=self.model.baseline),
            lambda pictures, _: model.examine(pictures, rectified=pictures.shape[1:3] == frame.shape).ranking,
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
        card = Card(self.name, frame=self._frame(stated, fixed), baseline=self.model.baseline, **known)
        return Subject(card, answer, fill)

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
        settings.block_layout.require_room(frame.shape)
        return frame
