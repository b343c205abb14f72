"""A folder that describes its images in sheets of known names, as Hugging Face's and Roboflow's do."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from os.path import normpath
from pathlib import Path

from eyechart.data.entries import Entry, Listing
from eyechart.data.rows import NoHeader
from eyechart.data.sheet import list_sheet
from eyechart.errors import InputError, some_of

NAMES = ("metadata.csv", "metadata.jsonl", "metadata.parquet", "_classes.csv")


def with_metadata(listing: Listing, named: Mapping[str, str], wants_labels: bool) -> Listing:
    """Combine what the sheets say with what the folders say. Images that a sheet omits are left out."""
    by_path, sheets, described = {entry.path: entry for entry in listing.entries}, [], dict[str, Entry]()
    folders = {
        above for folder in {Path(path).parent for path in by_path} for above in (folder, *folder.parents)
    }
    for sheet in (folder / name for folder in sorted(folders) for name in NAMES):
        if (listing.root / sheet).is_file():
            with suppress(NoHeader):
                for each in list_sheet(listing.root / sheet, named, wants_labels).entries:
                    path, mask = (
                        normpath(sheet.parent / each.path),
                        each.mask and str(sheet.parent / each.mask),
                    )
                    if (other := described.get(path, each).label) and each.label not in ("", other):
                        raise InputError(
                            f"{listing.root / sheet}: it calls {path} {each.label!r}, and another row or "
                            f"sheet calls it {other!r}"
                        )
                    described[path] = each._replace(label=each.label or other, mask=mask)
                sheets.append(sheet)
    if not sheets:
        return listing
    name = " or ".join(dict.fromkeys(sheet.name for sheet in sheets))
    _require_agreement(listing, name, by_path, described)
    others = [entry for entry in listing.entries if entry.path not in described]
    omitted = [
        each for each in others if any(Path(each.path).is_relative_to(sheet.parent) for sheet in sheets)
    ]
    entries = [_completed(path, entry, by_path.get(path, entry)) for path, entry in described.items()]
    note = f"Left out, as {name} does not list them: {some_of((each.path for each in omitted), 3)}."
    notes = (*listing.notes, note) if omitted else listing.notes
    skipped = dict(Counter(listing.skipped) - Counter(f"{sheet.suffix} files" for sheet in sheets))
    entries += sorted(set(others) - set(omitted))
    return replace(listing, entries=tuple(entries), skipped=skipped, notes=notes)


def _completed(path: str, row: Entry, folder: Entry) -> Entry:
    """A row of a sheet, with its empty cells filled in from the image's folders."""
    return Entry(path, *(cell or other for cell, other in zip(row[1:], folder[1:], strict=True)))


def _require_agreement(
    listing: Listing, name: str, by_path: dict[str, Entry], described: dict[str, Entry]
) -> None:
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
                f"{listing.origin}: {name} and the folders differ on the {field} of {some_of(odd, 3)}. "
                "To go by the sheet, give it as the data. To go by the folders, rename it."
            )
