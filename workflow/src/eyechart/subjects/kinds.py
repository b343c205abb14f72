"""Opening each kind of trained classifier as a `Subject`."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from eyechart.backends.beside import stated_beside
from eyechart.backends.function import load_function, load_object
from eyechart.backends.hub import HubFolder
from eyechart.backends.module import Module, is_module
from eyechart.backends.network import Network
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.outputs import main_output, plain
from eyechart.backends.preprocessing import Preprocessing
from eyechart.backends.processors import preprocessing_of
from eyechart.core.blocks import as_cut, enlarged
from eyechart.errors import InputError
from eyechart.settings.sections import Settings
from eyechart.settings.specs import CHECKPOINT_HELP, Kind, kind_of
from eyechart.subjects.card import Card
from eyechart.subjects.feeding import Feeding
from eyechart.subjects.model_list import ListedModel
from eyechart.subjects.subject import Subject, as_rgb
from eyechart.subjects.transform import Transform

Answer = Callable[[np.ndarray, Any], Any]


@dataclass(frozen=True)
class Opener:
    model: ListedModel
    settings: Settings
    threads: int = 1

    @property
    def name(self) -> str:
        return self.model.name

    def open(self) -> Subject:
        if not (spec := self.model.given.path):
            return self._loaded(self.model.loaded, lambda batch: self.model.loaded(copy.deepcopy(batch)))
        kinds = {
            Kind.NETWORK: self._network,
            Kind.FUNCTION: lambda spec: self._loaded(load_object(spec), load_function(spec)),
            Kind.HUB: self._hub,
            Kind.SAVED: self._file,
        }
        return kinds[kind_of(spec)](spec)

    @cached_property
    def _feeding(self) -> Feeding:
        return Feeding(self.model, self.settings)

    def _loaded(self, model: Any, call: Callable[[Any], Any]) -> Subject:
        if is_module(model):
            try:
                stated = preprocessing_of(model)
            except (OSError, ValueError) as error:
                if not self._feeding.users_transform:
                    raise InputError(
                        f"{self.name}: its preprocessing is not known, so give a `transform`: {error}"
                    ) from error
                stated = Preprocessing()
            return self._module(model, stated)
        if isinstance(model, type):
            raise InputError(
                f"{self.name}: this is a class. Make an instance with its weights, and give that"
            )
        if isinstance(model, Mapping):
            raise InputError(f"{self.name}: {CHECKPOINT_HELP}")
        if not callable(model):
            return self._saved(model)
        transform = self._feeding.users_transform
        given = transform.as_given if transform else np.asarray
        return self._subject(lambda batch, _: call(given(batch)), Preprocessing(), transform, kind="function")

    def _network(self, path: str) -> Subject:
        network, options = Network(path, self.threads, self.settings.model.device), self.model.given
        stated, scales = stated_by(network, bool(options.classes)), network.scales()
        normalisation = network.normalisation(options.mean, options.std, options.bgr, stated.normalisation)
        transform = self._feeding.transform(stated, network.channels)

        def answer(batch: np.ndarray, other: Normalisation | None) -> dict[str, np.ndarray]:
            outputs = network.run(batch if transform else network.batch(batch, other or normalisation))
            return outputs | {name: scale * (outputs[name] - zero) for name, (scale, zero) in scales.items()}

        return self._subject(
            answer,
            stated,
            transform,
            fixed=bool(network.size),
            kind="network",
            device=network.device,
            providers=network.providers,
            normalisation=None if transform else normalisation,
            advice=[f"It ran on the processor, as {network.gpu_trouble}."] * bool(network.gpu_trouble),
        )

    def _hub(self, spec: str) -> Subject:
        folder = HubFolder(spec)
        return self._module(*folder.load(self.threads, self.settings.model.device), folder.revision)

    def _module(self, torch_module: Any, stated: Preprocessing, revision: str | None = None) -> Subject:
        module, options = Module(torch_module, self.name), self.model.given
        size = module.inlet and module.inlet.size
        stated = replace(stated, frame={**stated.frame, "shape": size}) if size else stated
        normalisation = (stated.normalisation or Normalisation()).overlaid(
            options.mean, options.std, options.bgr
        )
        if not (transform := self._feeding.transform(stated, module.channels)):
            normalisation.require_fit(module.channels, self.name)
        return self._subject(
            lambda batch, other: module.run(batch) if transform else module(batch, other or normalisation),
            stated,
            transform,
            fixed=bool(size),
            kind="hub" if revision else "module",
            device=module.device,
            revision=revision,
            normalisation=None if transform or normalisation == stated.normalisation else normalisation,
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
        frame = self._feeding.frame({"framing": model.framing, "shape": model.shape}, fixed=True)
        return Subject(
            Card(self.name, "saved", frame, model.classes, "CPU", baseline=self.model.baseline),
            lambda pictures, _: model.examine(pictures, rectified=pictures.shape[1:3] == frame.shape).ranking,
            fill=as_cut,
            window=model.window,
        )

    def _subject(
        self,
        answer: Answer,
        stated: Preprocessing,
        transform: Transform | None,
        fixed: bool = False,
        **fields: Any,
    ) -> Subject:
        needs_size = fields["kind"] != "function"
        frame = transform.frame if transform else self._feeding.frame(stated.frame, fixed, needs_size)
        classes = self.model.given.classes or stated.classes
        card = Card(self.name, frame=frame, classes=classes, baseline=self.model.baseline, **fields)
        fill = enlarged if fixed or transform or self.settings.model.resize_blocks else as_cut
        return Subject(
            card, _one_by_one(answer) if stated.multi_label else answer, fill, prepare=transform or as_rgb
        )


def stated_by(network: Network, knows_classes: bool = False) -> Preprocessing:
    """What a classifier's graph and metadata say, and where they are silent, the files beside it."""
    stated = network.metadata.preprocessing.over(
        stated_beside(
            Path(network.path), network.channels, lists=not (knows_classes or network.metadata.classes)
        )
    )
    return replace(stated, frame={**stated.frame, "shape": network.size}) if network.size else stated


def _one_by_one(answer: Answer) -> Answer:
    """Each score of a multi-label model is a probability of its own, or the logit of one."""

    def probabilities(batch: np.ndarray, other: Any) -> np.ndarray:
        scores = np.asarray(plain(main_output(answer(batch, other), len(batch))))
        return scores if 0 <= scores.min() <= scores.max() <= 1 else special.expit(scores)

    return probabilities
