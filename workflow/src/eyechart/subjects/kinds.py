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
from eyechart.settings.sections import Settings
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

    def open(self) -> Subject:
        loaded = self.model.loaded
        if spec := self.model.given.path:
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
        network, options = Network(path, self.threads, self.settings.model.device), self.model.given
        normalisation = network.normalisation(options.mean, options.std, options.bgr)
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
        module, options = Module(torch_module, self.name), self.model.given
        normalisation = preprocessing.normalisation.overlaid(options.mean, options.std, options.bgr)
        normalisation.require_fit(module.channels, self.name)
        as_published = preprocessing.frame and normalisation == preprocessing.normalisation
        return self._subject(
            lambda pictures, other: module(pictures, other or normalisation),
            preprocessing.frame or {},
            kind="hub" if revision else "module",
            classes=preprocessing.classes,
            device=module.device,
            revision=revision,
            normalisation=None if as_published else normalisation,
        )

    def _file(self, path: str) -> Subject:
        from eyechart.model import load  # Slow to import.

        return self._saved(load(path, self.settings.custom.own_features))

    def _saved(self, model: Any) -> Subject:
        """Open a model that eyechart trained. It sees blocks as they are cut, as it did in training."""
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
        self, answer: Callable[..., Any], stated: Mapping[str, Any], fixed: bool = False, **fields: Any
    ) -> Subject:
        fields["classes"] = self.model.given.classes or fields.get("classes")
        fill = enlarged if fixed or self.settings.model.resize_blocks else as_cut
        card = Card(self.name, frame=self._frame(stated, fixed), baseline=self.model.baseline, **fields)
        return Subject(card, answer, fill)

    def _frame(self, stated: Mapping[str, Any], fixed: bool) -> Frame:
        """The frame that the user asks for, or else the one that the model states, or else the default."""
        settings, default = self.settings, Frame(**stated)
        if fixed and settings.size and tuple(settings.size) != default.shape:
            takes, size = (f"{height} x {width}" for height, width in (default.shape, settings.size))
            raise InputError(f"{self.name} takes {takes} px, but size is {size}")
        shape = tuple(settings.size or stated.get("shape") or FRAME.shape)
        if settings.imagenet_c_framing and shape == FRAME.shape:
            default, stated = FRAME, asdict(FRAME)
        framing, options = settings.framing or default.framing, self.model.given
        crop = options.crop or (default.crop if "framing" not in stated or framing == default.framing else 1)
        interpolation = options.interpolation or default.interpolation
        frame = Frame(framing, settings.size or default.shape, crop, interpolation)
        settings.block_layout.require_room(frame.shape)
        return frame
