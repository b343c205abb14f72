"""A folder that describes its images in files named metadata.csv, as Hugging Face's do."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from eyechart.data.entries import Entry, Listing
from eyechart.data.sheet import NoHeader, list_sheet
from eyechart.errors import InputError, some_of

NAME = "metadata.csv"


def with_metadata(listing: Listing, named: Mapping[str, str]) -> Listing:
    """Combine what the sheets say with what the folders say. Images that a sheet omits are left out."""
    by_path, sheets, described = {entry.path: entry for entry in listing.entries}, [], dict[str, Entry]()
    for sheet in sorted([*listing.root.glob(NAME), *listing.root.glob(f"*/{NAME}")]):
        with suppress(NoHeader):
            folder = sheet.parent.relative_to(listing.root)
            for each in list_sheet(sheet, named).entries:
                described[str(folder / each.path)] = each._replace(mask=each.mask and str(folder / each.mask))
            sheets.append(folder)
    if not sheets:
        return listing
    _require_agreement(listing, by_path, described)
    others = [entry for entry in listing.entries if entry.path not in described]
    omitted = [entry for entry in others if any(map(Path(entry.path).is_relative_to, sheets))]
    entries = [_completed(path, entry, by_path.get(path, entry)) for path, entry in described.items()]
    note = f"Left out, as {NAME} does not list them: {some_of((each.path for each in omitted), 3)}."
    notes = (*listing.notes, note) if omitted else listing.notes
    skipped = dict(Counter(listing.skipped) - Counter({".csv files": len(sheets)}))
    entries += sorted(set(others) - set(omitted))
    return replace(listing, entries=tuple(entries), skipped=skipped, notes=notes)


def _completed(path: str, row: Entry, folder: Entry) -> Entry:
    """A row of a sheet, with its empty cells filled in from the image's folders."""
    return Entry(path, *(cell or other for cell, other in zip(row[1:], folder[1:], strict=True)))


def _require_agreement(listing: Listing, by_path: dict[str, Entry], described: dict[str, Entry]) -> None:
    """Folders that are named like the sheet's classes or sides must hold just those."""
    for field in ("label", "split"):
        pairs = {
            path: (getattr(entry, field), getattr(by_path[path], field))
            for path, entry in described.items()
            if path in by_path and getattr(entry, field) and getattr(by_path[path], field)
        }
        listed = {value for value, _ in pairs.values()}
        if odd := [path for path, (value, folder) in pairs.items() if value != folder and folder in listed]:
            raise InputError(
                f"{listing.origin}: {NAME} and the folders differ on the {field} of {some_of(odd, 3)}. "
                "To go by the sheet, give it as the data. To go by the folders, rename it."
            )
