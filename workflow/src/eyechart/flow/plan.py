"""What a run consists of, for one data set. It is known before any job, so no checkpoints are needed."""

import json
import math
from collections.abc import Iterable
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from eyechart.classify import CLASSIFIERS
from eyechart.config.files import Config
from eyechart.data import kylberg
from eyechart.data.catalogue import DATASETS
from eyechart.data.listing import Listing, check_classes, list_images
from eyechart.errors import InputError
from eyechart.features import FEATURES
from eyechart.flow import outputs
from eyechart.flow.code import code_digest
from eyechart.parts.spec import fingerprint

Pair = tuple[str, str]  # A feature and a classifier.
MODEL = ("model", "model")
RECOMMENDED = ("recommended", "recommended")
GENERATED = {
    "textures": {"classes": 6, "per_class": 24},
    "markers": {"markers": 47, "others": 116},
}


class Plan:
    def __init__(self, settings: Config):
        self.settings = settings
        self.name: str = settings["name"]
        self.folder = Path(settings["results"].replace("{dataset}", self.name))
        self.listing = self._list_images() if settings["path"] else None
        self.labelled = self.listing is None or self.listing.labelled
        self.has_model = bool(settings["model"]["path"])
        self.judged = MODEL if self.has_model else RECOMMENDED
        self.pairs: list[Pair] = list(product(settings["features"], settings["classifiers"]))
        if not self.labelled:
            if not settings["relations"]:
                raise InputError(
                    f"{settings['path']}: images without labels need at least one of `relations`"
                )
            settings.update(modes=["clean"], positive=None)

    def _list_images(self) -> Listing:
        listing = list_images(Path(self.settings["path"]))
        if self.settings["kylberg_names"]:
            listing = kylberg.labelled_by_name(listing)
        check_classes(listing, folds=self.needed_folds, positive=self.settings["positive"])
        return listing

    @property
    def needed_folds(self) -> int | None:
        return self.settings["folds"] if self.settings["features"] else None

    @property
    def recipe(self) -> dict[str, Any]:
        given = self.settings["generate"]
        return GENERATED[given["kind"]] | given

    @cached_property
    def images(self) -> int:
        if self.listing:
            count = len(self.listing.entries)
        elif self.settings["download"]:
            dataset = DATASETS[self.settings["download"]]
            count = dataset.classes * self.settings.get("per_class", dataset.per_class)
        elif self.recipe["kind"] == "textures":
            count = self.recipe["classes"] * self.recipe["per_class"]
        else:
            count = self.recipe["markers"] + self.recipe["others"]
        return min(count, self.settings["sample"] or count)

    @property
    def shards(self) -> range:
        return range(math.ceil(self.images / self.settings["shard_size"]))

    @cached_property
    def candidates(self) -> list[Pair]:
        """What a recommendation chooses from. The first wins a tie, so the broad and simple ones lead."""
        recommend = self.settings["recommend"]
        joined = "+".join(parts_of([*self.settings["features"], *recommend["features"]]))
        extras = product([*recommend["features"], joined] if self.pairs else [], recommend["classifiers"])
        order = {name: place for place, name in enumerate(CLASSIFIERS)}
        pairs = sorted(self.pairs, key=lambda pair: order.get(pair[1], len(order)))
        return list(dict.fromkeys([*extras, *pairs]))

    @property
    def tested(self) -> list[Pair]:
        """The rows of the tables."""
        return [MODEL] * self.has_model + self.pairs

    @property
    def related(self) -> list[Pair]:
        return self.tested + [RECOMMENDED] * bool(self.pairs)

    @property
    def parts(self) -> list[str]:
        return parts_of(feature for feature, _ in self.candidates)

    @property
    def candidate_parts(self) -> dict[str, list[str]]:
        return {"features": self.parts, "classifiers": sorted({name for _, name in self.candidates})}

    @property
    def skipped(self) -> dict[str, int]:
        return self.listing.skipped if self.listing else {}

    @cached_property
    def files(self) -> str | None:
        """A user's files are followed by their fingerprint, since a folder's date misses its subfolders."""
        return self.listing.fingerprint() if self.listing else None

    @property
    def custom_modes(self) -> Config:
        custom = self.settings["custom"]["degradations"]
        used = {mode: custom[mode] for mode in self.settings["modes"] if mode in custom}
        return {"degradations": used, "files": [fingerprint(spec) for spec in used.values()]}

    @cached_property
    def traits(self) -> list[str]:
        present = {
            outputs.LABELS: self.labelled,
            outputs.DEGRADED: len(self.settings["modes"]) > 1,
            outputs.TRAINING: self.pairs,
            outputs.POSITIVE: self.settings["positive"] is not None,
            outputs.RELATIONS: self.settings["relations"],
            outputs.FAULTS: self.pairs and self.settings["faults"]["trials"],
        }
        return [trait for trait, found in present.items() if found]

    def params(
        self,
        script: str,
        *keys: str,
        features: Iterable[str] = (),
        classifiers: Iterable[str] = (),
        **more: Any,
    ) -> Config:
        """The one key-sorted dict of a rule: the settings `keys`, and the code and the parts that it uses.

        A key such as "verify.alpha" arrives as `alpha`.
        """
        values = {key.split(".")[-1]: _look_up(self.settings, key) for key in keys}
        parts, classifiers, custom = parts_of(features), list(classifiers), self.settings["custom"]
        if parts:
            values["custom"] = {name: custom["features"][name] for name in parts if name not in FEATURES}
            values["files"] = [fingerprint(part["path"]) for part in values["custom"].values()]
        if classifiers:
            values["options"] = {
                name: custom["classifiers"].get(name, self.settings.get(name)) for name in classifiers
            }
        modules = [FEATURES[name].module for name in parts if name in FEATURES]
        modules += [CLASSIFIERS[name].module for name in classifiers if name in CLASSIFIERS]
        values |= more | {"code": code_digest(script, modules)}
        return json.loads(json.dumps(values, sort_keys=True))


def parts_of(features: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(part for feature in features for part in feature.split("+")))


def _look_up(settings: Config, key: str) -> Any:
    section, _, rest = key.partition(".")
    return _look_up(settings[section], rest) if rest else settings.get(section)
