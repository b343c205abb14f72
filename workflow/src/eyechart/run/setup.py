"""The set-up checks a run's settings against its images, before the long work starts."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eyechart.analysis.contents import traits_of
from eyechart.core.predictions import CLEAN, FIELD
from eyechart.data import kylberg
from eyechart.data.listing import Listing, check_classes, list_field, list_images, training_sizes
from eyechart.degrade.imagenet_c.photographs import frost_files
from eyechart.degrade.modes import built_in
from eyechart.errors import InputError
from eyechart.images import load_pixels
from eyechart.settings.sections import Dataset
from eyechart.subjects.classes import known_as
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ModelList

LEAST_FOR_FIELD = 10


@dataclass
class Setup:
    """A Setup refuses what cannot run, drops modes that the images rule out, and fetches what modes need."""

    settings: Dataset
    models: ModelList
    listing: Listing | None = None  # It defaults to that of `settings.path`. Other images do not exist yet.
    read: Callable[[str], np.ndarray] = load_pixels

    def __post_init__(self) -> None:
        settings = self.settings
        if not settings.features and not self.models.tested:
            raise InputError("there is nothing to test: name features and classifiers, or a model")
        self.ships = bool(settings.features)  # Whether the run trains a model.
        if settings.path:
            self.listing = list_images(Path(settings.path), settings.columns.named, self._class_depth)
        if self.listing:
            self.listing = kylberg.labelled_by_name(self.listing) if settings.kylberg_names else self.listing
            check_classes(
                self.listing, folds=self.needed_folds, positive=settings.positive, good=settings.good
            )
            self._allow_for_few_defects(self.listing)
            settings.defective = settings.defective or self._models_defective(self.listing)
        self.field = list_field(Path(settings.field), settings.columns.path) if settings.field else None
        for listing in (self.field, self.listing) if self.field else ():
            if listing and (count := len(listing.entries)) < LEAST_FOR_FIELD:
                needed = f"it takes {LEAST_FOR_FIELD} images on each side to compare them with the field"
                raise InputError(f"{listing.origin}: {needed}, and here are {count}")
        self.labelled = self.listing is None or self.listing.labelled
        self.notes: list[str] = []
        self._fit_modes()
        has_baseline, trained = bool(self.models.baseline), bool(self.models.tested)
        self.traits = traits_of(
            settings, labelled=self.labelled, trained=trained, baseline=has_baseline, ships=self.ships
        )

    @property
    def needed_folds(self) -> int | None:
        return self.settings.folds if self.ships else None

    @property
    def least_defects(self) -> int:
        """With fewer defective sources, only good parts are learnt from. A user's model keeps its classes."""
        return self.settings.folds if self.ships and self.settings.good and not self.models.tested else 0

    @property
    def skipped(self) -> dict[str, int]:
        return dict(self.listing.skipped) if self.listing else {}

    def has_colour(self, glance: int | None = None) -> bool:
        """Tell whether any image has colour. With `glance`, read only about that many, evenly spread."""
        listing, recipe = self.listing, self.settings.generate
        if listing is None:  # The public sets are grey.
            return recipe is not None and (recipe.colour or recipe.kind == "markers")
        for entry in listing.entries[:: max(len(listing.entries) // glance, 1) if glance else 1]:
            with suppress(InputError):  # The manifest lists all bad files at once.
                if self.read(str(listing.root / entry.path)).ndim == 3:
                    return True
        return False

    def _allow_for_few_defects(self, listing: Listing) -> None:
        """Pipelines need defects to learn from, so only a local model is left."""
        settings, good = self.settings, self.settings.good
        if good and not listing.labelled:
            raise InputError(f"{listing.origin}: `good` names a class, but the images have no labels")
        if good and self.ships and (sizes := training_sizes(listing)).total() - sizes[good] < settings.folds:
            if not self.least_defects or not settings.local.use:
                raise InputError(
                    f"{listing.origin}: with under {settings.folds} defects to train on, only a local model "
                    "can be trained. Leave out --model, or --features, and `local.use: false`."
                )
            settings.features, settings.classifiers, settings.positive = [], [], None

    def _models_defective(self, listing: Listing) -> str | None:
        """A model's one class for all defects, if the data has other names for them."""
        good, labels = self.settings.good, sorted({entry.label for entry in listing.entries})
        if not (good and self.models.tested):
            return None
        model = self.models.baseline or self.models.tested[0]  # A repaired network does not exist yet.
        classes = model.given.classes or Opener(model, self.settings).open().card.classes or ()
        known = known_as(labels, classes)
        if len(classes) != 2 or list(known) != [good]:
            return None
        return next(name for name in classes if name != known[good])

    @property
    def _class_depth(self) -> int | None:
        """A class that the user has named shows which folders are the classes."""
        settings = self.settings
        named = settings.good or settings.positive
        is_top = settings.kylberg_names or (named and Path(str(settings.path), named).is_dir())
        return settings.class_depth or (1 if is_top else None)

    def _fit_modes(self) -> None:
        settings = self.settings
        if self.listing and not self.labelled:
            if not (settings.relations or settings.repair or self.field):
                origin = self.listing.origin
                raise InputError(f"{origin}: images without labels need at least one of `relations`")
            if settings.conditions and not settings.repair:
                self.notes.append("Your conditions are not tried, as the images have no labels.")
            without_labels = [CLEAN, FIELD] if self.field else [CLEAN]
            settings.modes, settings.positive = settings.modes if settings.repair else without_labels, None
        if built_in("cast", settings) and not self.has_colour():
            settings.modes.remove("cast")
            self.notes.append("The mode cast is left out, as the images are grey.")
        if built_in("frost", settings):
            settings.frost = str(frost_files(settings.frost)[0].parent)
