"""The manifest: one row per image, verified, with the source that keeps it on one side of every split."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.folds import subsample
from eyechart.core.pixels import grain_of
from eyechart.core.truth import DEFECTIVE, scored_rows
from eyechart.data import kylberg, names, sources
from eyechart.data.entries import Entry, Listing
from eyechart.data.facts import Facts
from eyechart.data.holdout import sides_for_repair
from eyechart.data.likeness import thumbnail
from eyechart.data.listing import GOOD_HINT, MIN_TRAINING_SOURCES, check_classes, check_labels
from eyechart.data.summary import summarise
from eyechart.errors import InputError, collected, some_of
from eyechart.images import flattened, load_in
from eyechart.images.decoding import blamed, decode
from eyechart.images.depth import Extent, Window, is_deep, shared_window
from eyechart.images.raw import Raw
from eyechart.settings.sections import Settings

COLUMNS = [
    *("path", "name", "label", "split", "part", "digest", "width", "height"),
    "known_group",  # The user's group, joined with those that hold the very same picture.
    "alike",  # The name of the set of look-alikes that the image belongs to.
    *("group", "source"),  # All of these joined, as a name and as a number.
    "mask",  # The path of its mask, if it has one.
    "good",  # Whether its class is the one of good parts.
    "kind",  # Its label as it was given. Defects that are too few to learn from share one label.
    "idle",  # A training image that is not trained on, as its source is on the test side.
]
SAMPLE_FLOOR = 10
FEWEST_FOLDS = 3  # Nested cross-validation needs this many.


def build_manifest(
    listing: Listing,
    settings: Settings,
    read: Callable[[str], np.ndarray] | None = None,
    *,
    fitting: bool = False,
    least_defects: int = 0,
) -> tuple[pd.DataFrame, Facts]:
    """Decode every image and return the manifest with the facts about it.

    Rows are ordered by their pixels, so that results do not depend on file names or formats. `read` gives
    images that are no files, and `fitting` is whether pipelines will be trained. With fewer than
    `least_defects` defective sources to train on, all defects become one class.
    """
    if settings.kylberg_names:
        listing = kylberg.labelled_by_name(listing)
    check_labels(listing)
    table = _tabulate(listing)
    if settings.group_pattern:
        taken = names.by_pattern(table["name"], settings.group_pattern, listing)
        table["group"] = sources.linked(taken, table["group"])
    _check_groups(table, listing)
    if settings.sample is not None:
        table = _sample(table, settings.sample, settings.seed, every_class=fitting)

    if missing := [mask for mask in table["mask"] if mask and not Path(mask).is_file()]:
        raise InputError(f"{listing.origin}: these masks do not exist: {some_of(missing)}")
    window = Window(*settings.intensity) if settings.intensity else None
    described, window = _inspect(table["path"], read, window, listing)
    table = table.join(described).sort_values(["digest", "name"], ignore_index=True)
    table["part"] = [kylberg.parse_name(name)[1] for name in table["name"]] if settings.kylberg_names else ""
    group_or_name = table["group"].mask(table["group"] == "", table["name"])
    table["known_group"] = sources.linked(group_or_name, table["digest"])
    table["moved"] = _leaks(table, listing)
    table.loc[table["moved"], "split"] = "train"
    sought = settings.look_alikes & ~names.matching(table["name"], settings.distinct_pattern)
    table["alike"] = sources.alike(table[sought]).reindex(table.index, fill_value="") if sought.any() else ""
    table["group"] = sources.linked(table["known_group"], table["alike"], sources.samples(table))
    table["source"] = pd.factorize(table["group"])[0]
    original = table["split"]
    if settings.repair and not (sides := sides_for_repair(table, settings, listing.origin)).equals(original):
        table["split"], original = sides, ""
    test_sources = table.loc[table["split"] == "test", "source"]
    table["idle"] = (table["split"] == "train") & table["source"].isin(test_sources)
    table["kind"], table["good"] = table["label"], table["label"] == settings.good
    are_few = training_defects(table) < least_defects and table.loc[~table["good"], "label"].nunique() > 1
    if merged := settings.defective or (DEFECTIVE if are_few else None):
        table["label"] = table["label"].where(table["good"], merged)
    facts = summarise(table.assign(split=original), listing, window, len(scored_rows(table)))
    if merged:
        note = f"All defects count as one class, {merged}." + " They are too few to learn kinds." * are_few
        facts = replace(facts, all_classes=list(facts.classes), is_ordered=False, notes=[*facts.notes, note])
    if not sought.all():
        among = f"among {(~sought).sum()} of the images" if sought.any() else "at all"
        facts.notes.append(f"Look-alikes were not sought {among}, so one part may count as several.")
    return table[COLUMNS], facts


def training_defects(manifest: pd.DataFrame) -> int:
    """Count the sources of defects that may be trained on."""
    return manifest.loc[
        ~manifest["good"] & (manifest["split"] != "test") & ~manifest["idle"], "source"
    ].nunique()


def check_manifest(manifest: pd.DataFrame, origin: Path, *, folds: int | None, positive: str | None) -> None:
    """Run `check_classes` on what is left after sampling and after merging duplicates."""
    rows = manifest[["name", "label", "known_group", "split"]].itertuples(index=False)
    listing, good = (
        Listing(origin, origin, tuple(starmap(Entry, rows)), {}),
        manifest["label"][manifest["good"]],
    )
    check_classes(listing, folds=folds, positive=positive, good=min(good, default=None))
    if folds:
        _check_sources(manifest, origin, folds, min(good, default=None))


def _check_sources(manifest: pd.DataFrame, origin: Path, folds: int, good: str | None) -> None:
    tested = manifest["split"] == "test"
    counts = manifest["source"].where(~tested & ~manifest["idle"]).groupby(manifest["label"]).nunique()
    needed, purpose = folds, f"for {folds} folds"
    if good:
        counts = counts[[good]]
    elif tested.any():
        needed, purpose = MIN_TRAINING_SOURCES, "to train on, apart from those on the test side"
    elif (manifest["part"] != "").any():  # Kylberg's classes have four samples, which make four folds.
        needed, purpose = MIN_TRAINING_SOURCES, "to cross-validate"
    if few := [f"{label!r} has {count}" for label, count in counts.items() if count < needed]:
        who = "The good class" if good else "Each class"
        fewer_folds = f", or set `folds: {counts.min()}`" if counts.min() >= FEWEST_FOLDS else ""
        raise InputError(
            f"{origin}: the {len(manifest)} images are only {manifest['source'].nunique()} sources, since "
            f"copies, video frames and other pictures of one part count once. {who} needs {needed} "
            f"{purpose}, but {some_of(few)}. Add pictures of distinct parts{fewer_folds}. The column `group` "
            "of manifest.csv shows what was joined; if those are distinct parts, set `look_alikes: false`."
            + GOOD_HINT
            * (not good)
        )


def _tabulate(listing: Listing) -> pd.DataFrame:
    table = pd.DataFrame(list(listing.entries)).rename(columns={"path": "name"})
    table = table.assign(path=[str(listing.root / name) for name in table["name"]], split=listing.sides())
    table["mask"] = [mask and str(listing.root / mask) for mask in table["mask"]]
    return table.sort_values(["name", "label", "split"], ignore_index=True)


def _check_groups(table: pd.DataFrame, listing: Listing) -> None:
    sides = table[table["group"] != ""].groupby("group")["split"].nunique()
    if divided := list(sides.index[sides > 1]):
        raise InputError(
            f"{listing.origin}: a group must stay on one side of the split, "
            f"but these are on both: {some_of(map(repr, divided))}"
        )


def _sample(table: pd.DataFrame, size: int, seed: int, every_class: bool) -> pd.DataFrame:
    """Take SAMPLE_FLOOR images of each class on each side, then fill up towards their true shares."""
    strata = table.groupby(["label", "split"])
    if size < (needed := strata.ngroups if every_class else 2):
        raise InputError(f"A sample of {size} is too small: it takes {needed} to tell the classes apart.")
    return table.iloc[subsample(strata.ngroup().to_numpy(), size, SAMPLE_FLOOR, seed)]


def _inspect(
    paths: pd.Series, read: Callable[[str], np.ndarray] | None, window: Window | None, listing: Listing
) -> tuple[pd.DataFrame, Window | None]:
    """Describe every image. Deep ones are read again, once the scale that they share is known."""
    rows, extents, faults = {}, {}, list[str]()
    for index, path in paths.items():
        with collected(faults):
            raw = Raw(read(path)) if read else decode(path)
            if is_deep(raw.values):
                extents[index] = Extent.of(raw.values)
            else:
                rows[index] = _describe(flattened(raw, None))
    if not faults:
        named = {paths[index]: each for index, each in extents.items()}
        with blamed(listing.origin):
            window = window or shared_window(named, plain=bool(rows))
        for index in extents:
            with collected(faults):
                rows[index] = _describe(load_in(paths[index], window))
    if faults:
        heading = f"{listing.origin}: {len(faults)} of {len(paths)} images cannot be read:"
        raise InputError("\n  ".join([heading, *faults]))
    columns = ["digest", "width", "height", "colour", "grain", "thumbnail"]
    return pd.DataFrame(list(rows.values()), list(rows), columns), window


def _describe(pixels: np.ndarray) -> tuple[Any, ...]:
    digest = hashlib.sha256(str(pixels.shape).encode())
    digest.update(pixels.data)
    height, width = pixels.shape[:2]
    return digest.hexdigest(), width, height, pixels.ndim == 3, grain_of(pixels), thumbnail(pixels)


def _leaks(table: pd.DataFrame, listing: Listing) -> pd.Series:
    """Mark the test images that are also trained on, or whose group is."""
    held_out = table["split"] == "test"
    leaks = held_out & table["known_group"].isin(table.loc[~held_out, "known_group"])
    if leaks.any() and leaks.equals(held_out):
        raise InputError(
            f"{listing.origin}: no test image is left, since each is a copy of a training image "
            "or shares its group with one"
        )
    return leaks
