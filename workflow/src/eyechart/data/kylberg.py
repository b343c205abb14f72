"""Kylberg's file names, which hold the class and the physical sample: blanket1-a-p001.png."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from eyechart.data.entries import Listing
from eyechart.errors import InputError, some_of

PARTS = "abcd"
# A few of the published files have a dot after the class, as in rice1.b-p001.png.
_STEM = re.compile(rf"(?P<label>\w+)[-.](?P<part>[{PARTS}])-p\d+")


def file_name(label: str, part: str, number: int) -> str:
    return f"{label}-{part}-p{number:03}.png"


def parse_name(path: str) -> tuple[str, str]:
    """The class and the sample letter, both "" for any other kind of name."""
    match = _STEM.fullmatch(PurePosixPath(path).stem)
    return (match["label"], match["part"]) if match else ("", "")


def labelled_by_name(listing: Listing) -> Listing:
    """The listing with each class taken from the file's name, wherever the file lies."""
    entries = tuple(entry._replace(label=parse_name(entry.path)[0]) for entry in listing.entries)
    if odd := [entry.path for entry in entries if not entry.label]:
        raise InputError(f"{listing.origin}: expected names like blanket1-a-p001.png, not {some_of(odd)}")
    return replace(listing, entries=entries)
