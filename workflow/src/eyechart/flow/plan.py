"""What a run consists of, for one data set. It is known before any job, so no checkpoints are needed."""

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
from eyechart.data.catalogue import DATASETS
from eyechart.degrade.framing import DEFAULT_SHAPE, Frame
from eyechart.errors import InputError
from eyechart.flow.fingerprint import fingerprint, library_versions
from eyechart.report.contents import REPAIRED_FILE
from eyechart.run.setup import Setup
from eyechart.settings.sections import Dataset, Trained
from eyechart.settings.specs import Kind, at_revision, backbones, kind_of
from eyechart.subjects.model_list import ListedModel, ModelList

MOST_THREADS = 8  # Of one job that asks a model. Beyond this, more jobs at once are quicker.
_GPU_DEVICES = (Path("/dev/nvidia0"), Path("/dev/kfd"))


class Plan(Setup):
    def __init__(self, results: str, settings: Dataset):
        self.name, self.folder = settings.name, Path(results.replace("{dataset}", settings.name))
        if sum(map(bool, (settings.path, settings.download, settings.generate))) != 1:
            raise InputError(f"the data set {self.name} needs exactly one of path, download, generate")
        section, self.repaired = settings.model, self.folder / REPAIRED_FILE if settings.repair else None
        if self.repaired:  # The repaired network is fed as the original is, which is its baseline.
            models = ModelList.of([Trained(path=str(self.repaired))], section, section)
        else:
            models = ModelList.of(
                [section, *section.others] if section.path else [], section.baseline, section
            )
        super().__init__(settings, models)
        for feature in map(settings.custom.features.__getitem__, backbones(settings)):
            feature.path = at_revision(feature.path, fingerprint(feature.path))
        self.pairs = [Pair(*each) for each in product(settings.features, settings.classifiers)]
        self.frame = self._pipelines_frame() if self.pairs else None
        # The repaired network needs no fingerprint, since it is an input of the jobs that ask it.
        self._digests = {
            each.spec: fingerprint(each.spec) for each in models if each.spec != str(self.repaired)
        }

    def _pipelines_frame(self) -> Frame:
        """Beside a network of fixed size, pipelines work at that size."""
        size, model = self.settings.size, self.settings.model.path
        fixed = Network(model).size if model and not size and kind_of(model) is Kind.NETWORK else None
        frame = Frame(self.settings.framing or "resize", size or fixed or DEFAULT_SHAPE)
        self.settings.block_layout.require_room(frame.shape)
        return frame

    def pinned(self, models: Iterable[ListedModel]) -> dict[str, Any]:
        """What a job is given to open those models. A hub's stays at the revision that the run found."""
        models = list(models)
        digests = [self._digests.get(each.spec, "") for each in models]
        paths = [at_revision(each.spec, digest) for each, digest in zip(models, digests, strict=True)]
        return {
            "models": [
                replace(each, given=each.given.model_copy(update={"path": path}))
                for each, path in zip(models, paths, strict=True)
            ],
            "fingerprints": [digests, library_versions(each.spec for each in self.models)],
        }

    @property
    def askings(self) -> dict[str, list[str]]:
        """The modes of each job that asks the models, by its name.

        A job for each mode lets a rerun keep the others. A function is asked afresh anyway, and loads once.
        """
        afresh = any(kind_of(each.spec) is Kind.FUNCTION for each in self.models)
        return {"all": self.settings.modes} if afresh else {mode: [mode] for mode in self.settings.modes}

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
        """A user's files are followed by their fingerprint, since a folder's date misses its subfolders."""
        return self.listing.fingerprint(by_content=not self.settings.sample) if self.listing else None

    @cached_property
    def candidates(self) -> list[Pair]:
        """What a recommendation chooses from. The first wins a tie, so the broad and simple ones lead."""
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
    def threads(self) -> int:
        return min(os.cpu_count() or 1, MOST_THREADS)

    @property
    def gpus(self) -> int:
        """What a job that asks the models requests. Left to itself, it does so where this machine has one."""
        device = self.settings.model.device
        return int(device == "gpu" or (device == "auto" and any(map(Path.exists, _GPU_DEVICES))))


def parts_of(features: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part for feature in features for part in feature.split("+")))
