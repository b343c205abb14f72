"""A Plan describes the run for one data set. It is known before any job, so no checkpoints are needed."""

import math
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from eyechart.backends.network import Network
from eyechart.classify import CLASSIFIERS, Pair
from eyechart.core.predictions import FIELD
from eyechart.data.catalogue import DATASETS
from eyechart.degrade.framing import DEFAULT_SHAPE, Frame
from eyechart.errors import InputError
from eyechart.features import CELLS
from eyechart.field.reading import MOST_PICTURES
from eyechart.flow.fingerprint import fingerprint, library_versions
from eyechart.report.contents import REPAIRED_FILE
from eyechart.run.setup import Setup
from eyechart.settings.sections import Dataset, Trained
from eyechart.settings.specs import Kind, at_revision, backbones, kind_of
from eyechart.subjects.model_list import ListedModel, ModelList

MOST_THREADS = 8  # A job that asks a model gets at most this many. Beyond it, more jobs at once are quicker.
LARGE_FILE = 200_000  # The bytes from which decoding a file costs about as much as degrading it in one mode.
_GPU_DEVICES = (Path("/dev/nvidia0"), Path("/dev/kfd"))


class Plan(Setup):
    def __init__(self, results: str, settings: Dataset):
        self.name, self.folder = settings.name, Path(results.replace("{dataset}", settings.name))
        if sum(map(bool, (settings.path, settings.download, settings.generate))) != 1:
            raise InputError(f"the data set {self.name} needs exactly one of path, download, generate")
        section, self.repaired = settings.model, self.folder / REPAIRED_FILE if settings.repair else None
        if self.repaired:
            # The repaired network gets the same preprocessing as the original, which is its baseline.
            models = ModelList.of([Trained(path=str(self.repaired))], section, section)
        else:
            tested = [section, *section.others] if section.path else []
            models = ModelList.of(tested, section.baseline, section)
        self.named_parts = parts_of([*settings.features, *settings.recommend.features])
        super().__init__(settings, models)
        for feature in map(settings.custom.features.__getitem__, backbones(settings)):
            feature.path = at_revision(feature.path, fingerprint(feature.path))
        self.pairs = [Pair(*each) for each in product(settings.features, settings.classifiers)]
        self.frame = self._pipelines_frame() if self.pairs else None
        # The repaired network needs no fingerprint, since it is an input of the jobs that ask it.
        specs = [model.spec for model in models if model.spec != str(self.repaired)]
        self._digests = {spec: fingerprint(spec) for spec in specs}

    def _pipelines_frame(self) -> Frame:
        """Beside a network of fixed size, pipelines work at that size."""
        size, model = self.settings.size, self.settings.model.path
        fixed = Network(model).size if model and not size and kind_of(model) is Kind.NETWORK else None
        frame = Frame(self.settings.framing or "resize", size or fixed or DEFAULT_SHAPE)
        self.settings.block_layout.require_room(frame.shape)
        return frame

    def pinned(self, models: Iterable[ListedModel]) -> dict[str, Any]:
        """Return what a job needs to open these models. A hub model is pinned to the revision of this run."""
        pinned, digests = [], []
        for model in models:
            digests.append(digest := self._digests.get(model.spec, ""))
            section = model.given.model_copy(update={"path": at_revision(model.spec, digest)})
            pinned.append(replace(model, given=section))
            digests += [fingerprint(model.given.transform)] if model.given.transform else []
        versions = library_versions(model.spec for model in self.models)
        return {"models": pinned, "fingerprints": [digests, versions]}

    @cached_property
    def askings(self) -> dict[str, list[str]]:
        """The modes of each job that asks the models, by its name.

        A job for each mode lets a rerun keep the others. But a function is asked afresh anyway, and large
        files are worth decoding only once. The field is apart from those, as it changes from run to run.
        """
        modes = self.settings.modes
        if any(kind_of(each.spec) is Kind.FUNCTION or each.given.transform for each in self.models):
            return {"all": modes}
        if self.listing and self.listing.typical_bytes() >= LARGE_FILE:
            apart = {FIELD: [FIELD]} if FIELD in modes else {}
            return {"all": [mode for mode in modes if mode != FIELD], **apart}
        return {mode: [mode] for mode in modes}

    @property
    def exported(self) -> bool:
        """Whether the model to repair comes from a hub."""
        return self.settings.repair and kind_of(str(self.settings.model.path)) is Kind.HUB

    @cached_property
    def images(self) -> int:
        settings = self.settings
        if self.listing:
            count = len(self.listing.entries)
        elif settings.generate:
            count = settings.generate.images
        else:
            dataset = DATASETS[str(settings.download)]
            count = dataset.classes * (settings.per_class or dataset.per_class)
        return min(count, settings.sample or count)

    @property
    def shards(self) -> range:
        return range(math.ceil(self.images / self.settings.shard_size))

    @cached_property
    def files(self) -> str | None:
        """The fingerprint of the user's files. A folder's date would miss changes in its subfolders."""
        return self.listing.fingerprint(by_content=not self.settings.sample) if self.listing else None

    @cached_property
    def field_files(self) -> str | None:
        """The same for the field, which is followed by size and date if only a sample of it is read."""
        field = self.field
        return field.fingerprint(by_content=len(field.entries) <= MOST_PICTURES) if field else None

    @cached_property
    def candidates(self) -> list[Pair]:
        """The pairs to recommend from. The first wins a tie, so the broad and simple ones lead."""
        recommend = self.settings.recommend
        joined = "+".join(parts_of([*self.settings.features, *recommend.features]))
        extras = product([*recommend.features, joined] if self.pairs else [], recommend.classifiers)
        order = {name: place for place, name in enumerate(CLASSIFIERS)}
        pairs = sorted(self.pairs, key=lambda pair: order.get(pair.classifier, len(order)))
        return list(dict.fromkeys([*(Pair(*each) for each in extras), *pairs]))

    @property
    def parts(self) -> list[str]:
        return parts_of(pair.feature for pair in self.candidates)

    @property
    def local_features(self) -> list[str]:
        """Each backbone offers its cells, and the built-in feature does unless all are backbones."""
        networks = [name for name in self.named_parts if name in backbones(self.settings)]
        built_in = [CELLS] * (len(networks) < len(self.named_parts) or not networks)
        return [*built_in, *networks] if self.ships and self.settings.local.use else []

    @property
    def threads(self) -> int:
        return min(os.cpu_count() or 1, MOST_THREADS)

    @property
    def gpus(self) -> int:
        """The GPUs that a job which asks the models requests. On `auto`, it takes one if there is one."""
        return _gpus(self.settings.model.device)

    def feature_gpus(self, features: Iterable[str]) -> int:
        """The same for a job that computes these features."""
        named = set(parts_of(features)).intersection(backbones(self.settings))
        return max((_gpus(self.settings.custom.features[name].device) for name in named), default=0)


def _gpus(device: str | None) -> int:
    return int(device == "gpu" or (device == "auto" and any(map(Path.exists, _GPU_DEVICES))))


def parts_of(features: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part for feature in features for part in feature.split("+")))
