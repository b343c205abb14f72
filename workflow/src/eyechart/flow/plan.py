"""What a run consists of, for one data set. It is known before any job, so no checkpoints are needed."""

import math
import os
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from eyechart.blocks import Blocks
from eyechart.classify import CLASSIFIERS, Pair
from eyechart.config.fitting import checked_listing, fit_modes
from eyechart.core.settings import Dataset, Trained
from eyechart.data.catalogue import DATASETS
from eyechart.data.listing import list_images
from eyechart.degrade.framing import DEFAULT_SHAPE, Frame
from eyechart.errors import InputError
from eyechart.flow.fingerprint import fingerprint, library_versions
from eyechart.parts.network import Network
from eyechart.parts.spec import Kind, at_revision, backbones, kind_of
from eyechart.report.contents import RECOMMENDED, REPAIRED_FILE, traits_of
from eyechart.subjects.roster import Roster

MOST_THREADS = 8  # Of one job that asks a model. Beyond this, more jobs at once are quicker.
_GPU_DEVICES = (Path("/dev/nvidia0"), Path("/dev/kfd"))


class Plan:
    def __init__(self, results: str, settings: Dataset):
        self.settings, self.name = settings, settings.name
        self.folder = Path(results.replace("{dataset}", self.name))
        if sum(map(bool, (settings.path, settings.download, settings.generate))) != 1:
            raise InputError(f"the data set {self.name} needs exactly one of path, download, generate")
        if not settings.features and not settings.model.path:
            raise InputError("there is nothing to test: name features and classifiers, or a model")
        self.listing = (
            checked_listing(settings, list_images(Path(settings.path), settings.columns.named))
            if settings.path
            else None
        )
        self.notes = fit_modes(settings, self.listing)
        for feature in map(settings.custom.features.__getitem__, backbones(settings)):
            feature.path = at_revision(feature.path, fingerprint(feature.path))
        self.labelled = self.listing is None or self.listing.labelled
        self.repaired = self.folder / REPAIRED_FILE if settings.repair else None
        self.roster = (
            Roster.of_repair(settings.model, self.repaired) if self.repaired else Roster.of(settings.model)
        )
        self.pairs = [Pair(*each) for each in product(settings.features, settings.classifiers)]
        self.frame = self._pipelines_frame() if self.pairs else None
        self.models = [self._pinned(name, given) for name, given in self.roster.models.items()]
        self.traits = traits_of(
            settings,
            labelled=self.labelled,
            trained=bool(self.roster.models),
            baseline=bool(self.roster.baseline),
        )

    def _pipelines_frame(self) -> Frame:
        """Beside a network of fixed size, pipelines work at that size."""
        size, model = self.settings.size, self.settings.model.path
        fixed = Network(model).size if model and not size and kind_of(model) is Kind.NETWORK else None
        frame = Frame(self.settings.framing or "resize", size or fixed or DEFAULT_SHAPE)
        Blocks.of(self.settings).require_room(frame.shape)
        return frame

    def _pinned(self, name: str, given: Trained) -> dict[str, Any]:
        """A trained model as a job opens it. A hub's stays at the revision that was current at the start."""
        spec = str(given.path)
        files = "" if spec == str(self.repaired) else fingerprint(spec)  # That one is an input of its jobs.
        pinned = given.model_dump() | {"path": at_revision(spec, files)}
        return {"name": name, "given": pinned, "files": files, "libraries": library_versions([spec])}

    @property
    def askings(self) -> dict[str, list[str]]:
        """The modes of each job that asks the models, by its name.

        A job for each mode lets a rerun keep the others. A function is asked afresh anyway, and loads once.
        """
        afresh = any(kind_of(str(each.path)) is Kind.FUNCTION for each in self.roster.models.values())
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
    def judged(self) -> list[str]:
        """The subjects that the report is about."""
        return list(self.roster.models) or [RECOMMENDED]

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
