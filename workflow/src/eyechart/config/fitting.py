"""Holding the settings against the images, before the long work starts."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from eyechart.core.predictions import CLEAN
from eyechart.core.settings import Dataset
from eyechart.data import kylberg
from eyechart.data.listing import Listing, check_classes
from eyechart.degrade.imagenet_c.photographs import frost_files
from eyechart.degrade.modes import built_in
from eyechart.errors import InputError
from eyechart.images import load_pixels

Read = Callable[[str], np.ndarray]


def needed_folds(settings: Dataset) -> int | None:
    return settings.folds if settings.features else None


def checked_listing(settings: Dataset, listing: Listing) -> Listing:
    if settings.kylberg_names:
        listing = kylberg.labelled_by_name(listing)
    check_classes(listing, folds=needed_folds(settings), positive=settings.positive)
    return listing


def fit_modes(settings: Dataset, listing: Listing | None, read: Read | None = None) -> list[str]:
    """Drop the modes that the images rule out, and fetch what the others need. Returns notes on that."""
    notes = []
    if listing and not listing.labelled:
        if not (settings.relations or settings.repair):
            raise InputError(f"{listing.origin}: images without labels need at least one of `relations`")
        settings.modes, settings.positive = settings.modes if settings.repair else [CLEAN], None
    if built_in("cast", settings) and not has_colour(settings, listing, read or load_pixels):
        settings.modes.remove("cast")
        notes.append("The mode cast is left out, as the images are grey.")
        if settings.repair and settings.modes == [CLEAN]:
            raise InputError("repair: the images are grey, so there is no cast to repair")
    if built_in("frost", settings):
        settings.frost = str(frost_files(settings.frost)[0].parent)
    return notes


def has_colour(
    settings: Dataset, listing: Listing | None, read: Read = load_pixels, glance: int | None = None
) -> bool:
    """Whether any image has, or any of about `glance` that are spread over the listing."""
    if listing is None:  # The public sets are grey.
        return settings.generate is not None and (
            settings.generate.colour or settings.generate.kind == "markers"
        )
    for entry in listing.entries[:: max(len(listing.entries) // glance, 1) if glance else 1]:
        with suppress(InputError):  # The manifest lists all bad files at once.
            if read(str(listing.root / entry.path)).ndim == 3:
                return True
    return False
