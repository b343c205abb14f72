"""What a reader should know about a data set, as facts for machines and notes for the report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from eyechart.data.entries import Listing
from eyechart.data.facts import Facts
from eyechart.errors import some_of
from eyechart.images.depth import Window

# Fine texture looks like noise, and often gives away the class. So the sensor's grain is one figure for the
# whole set, which the quietest images show.
QUIETEST = 0.1
MOST_GRAIN = 8  # If even they have more grey levels than this, it is texture.


def summarise(table: pd.DataFrame, listing: Listing, window: Window | None, scored: int) -> Facts:
    """Describe a manifest that still has its working columns `colour`, `grain` and `moved`."""
    copies = [rows for _, rows in table[table["digest"].duplicated(keep=False)].groupby("digest")]
    labels, idle = table.loc[table["label"] != "", "label"], table[table["idle"]]
    facts = Facts(
        images=len(table),
        scored=scored,
        sources=table["source"].nunique(),
        classes=dict(sorted(labels.value_counts().to_dict().items())),
        all_classes=list(listing.order) or sorted({entry.label for entry in listing.entries} - {""}),
        is_ordered=bool(listing.order),
        black=window and window.black,
        white=window and window.white,
        colour=bool(table["colour"].any()),
        grain=round(min(float(table["grain"].quantile(QUIETEST)), MOST_GRAIN), 2),
        smallest_side=int(table[["width", "height"]].min(axis=None)),
        duplicates=sorted(list(rows["name"]) for rows in copies),
        conflicts=sorted(list(rows["name"]) for rows in copies if rows["label"].nunique() > 1),
        moved=sorted(table.loc[table["moved"], "name"]),
        look_alikes=int((table["alike"] != "").sum()),
        idle=sorted(idle["name"]),
        test_look_alikes=int((table["source"].isin(idle["source"]) & ~table["idle"]).sum()),
    )
    notes = [
        *_selection_notes(facts, listing),
        *_split_notes(table, facts, listing),
        *_duplicate_notes(facts),
        *_look_alike_notes(table, facts),
        *_pixel_notes(table, facts),
    ]
    return replace(facts, notes=notes)


def _selection_notes(facts: Facts, listing: Listing) -> Iterator[str]:
    yield from listing.notes
    if facts.images < len(listing.entries):
        yield f"This is a seeded, stratified sample: {facts.images} of {len(listing.entries)} images."
    if not facts.classes:
        yield "The images have no labels."
    spellings = defaultdict(list)
    for label in facts.classes:
        spellings[label.casefold()].append(label)
    if alike := [" and ".join(labels) for labels in spellings.values() if len(labels) > 1]:
        yield f"Labels that differ only in letter case count as separate classes: {some_of(alike)}."


def _split_notes(table: pd.DataFrame, facts: Facts, listing: Listing) -> Iterator[str]:
    splits = {entry.split for entry in listing.entries}
    tested = table["split"] == "test"
    if tested.any():
        yield f"The data's own split is used, with {tested.sum()} of {len(table)} images on the test side."
        if untested := sorted(set(facts.classes) - set(table.loc[tested, "label"])):
            yield f"Classes without a test image are not scored: {some_of(untested)}."
    elif "train" in splits:
        yield "The split holds nothing out, so it is not used."
    if "val" in splits:
        yield f"The validation images are on the {'training' if 'test' in splits else 'test'} side."
    if moved := facts.moved:
        yield (
            f"Moved to the training side, which holds the same picture or one from its group: "
            f"{_count(len(moved), 'test image')} ({some_of(moved)})."
        )


def _duplicate_notes(facts: Facts) -> Iterator[str]:
    if duplicates := facts.duplicates:
        yield (
            f"Found {_count(len(duplicates), 'set')} of identical images: {_sets(duplicates)}. "
            "A set counts as one source and stays on one side of every split."
        )
    if conflicts := facts.conflicts:
        yield f"Identical images have different labels, so some labels are wrong: {_sets(conflicts)}."


def _look_alike_notes(table: pd.DataFrame, facts: Facts) -> Iterator[str]:
    if facts.look_alikes:
        groups = _count(table.loc[table["alike"] != "", "alike"].nunique(), "group")
        yield f"{facts.look_alikes} images are look-alikes, in {groups}. A group counts as one source."
    if idle := facts.idle:
        yield (
            f"The test side is scored as you gave it, with {_count(facts.test_look_alikes, 'image')} "
            f"whose source is also on the training side. No pipeline is trained on those {len(idle)}: "
            f"{some_of(idle)}."
        )


def _pixel_notes(table: pd.DataFrame, facts: Facts) -> Iterator[str]:
    if window := facts.window:
        yield f"In all deep images, the values {window} are taken for black to white."
    if 0 < table["colour"].sum() < len(table):
        yield f"Colour and grey images are mixed, with {table['colour'].sum()} of {len(table)} in colour."
    if len(table.drop_duplicates(["width", "height"])) > 1:
        longest = table[["width", "height"]].max(axis=None)
        yield f"The images differ in size, with sides from {facts.smallest_side} to {longest} pixels."


def _sets(sets: list[list[str]]) -> str:
    return some_of(f"({some_of(names)})" for names in sets)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
