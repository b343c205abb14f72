"""Holding the settings against the list of images, before any of them is opened."""

from eyechart.core.predictions import CLEAN
from eyechart.core.settings import Dataset
from eyechart.data import kylberg
from eyechart.data.listing import Listing, check_classes
from eyechart.errors import InputError


def needed_folds(settings: Dataset) -> int | None:
    return settings.folds if settings.features else None


def fit_to_listing(settings: Dataset, listing: Listing) -> Listing:
    """Check the classes and, for images without labels, cut the settings down to the relations."""
    if settings.kylberg_names:
        listing = kylberg.labelled_by_name(listing)
    check_classes(listing, folds=needed_folds(settings), positive=settings.positive)
    if not listing.labelled:
        if not settings.relations:
            raise InputError(f"{listing.origin}: images without labels need at least one of `relations`")
        settings.modes, settings.positive = [CLEAN], None
    return listing
