"""What a folder or a sheet says about its images, before any of them is opened."""

import hashlib
import statistics
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eyechart.io.filetypes import content_digest

ONE_LABEL = (
    "some images have several labels, boxes or masks as their truth, and eyechart needs one class for each"
)


class Entry(NamedTuple):
    """One image. `path` is absolute or relative to the listing's root; what is not known is ""."""

    path: str
    label: str = ""
    group: str = ""
    split: str = ""
    mask: str = ""


@dataclass(frozen=True)
class Listing:
    """The images named by `origin`, a folder or a sheet, and counts of what was skipped there."""

    origin: Path
    root: Path
    entries: tuple[Entry, ...]
    skipped: dict[str, int]
    notes: tuple[str, ...] = ()  # What was left out or assumed. The user sees these before the work starts.
    order: tuple[str, ...] = ()  # The classes in the order of their indices, if the data has those.

    @property
    def labelled(self) -> bool:
        return any(entry.label for entry in self.entries)

    def sides(self) -> list[str]:
        """The side of each entry: "train" or "test", or "" throughout if nothing is held out.

        Validation images are the test side when there is no other, and else they train.
        """
        splits = {entry.split for entry in self.entries}
        if not splits & {"val", "test"}:
            return [""] * len(self.entries)
        held_out = "test" if "test" in splits else "val"
        return ["test" if entry.split == held_out else "train" for entry in self.entries]

    def typical_bytes(self) -> int:
        """The median size of the files, from about a hundred of them."""
        sizes = []
        for entry in self.entries[:: len(self.entries) // 100 + 1]:
            with suppress(OSError):  # The manifest reports unreadable files, all at once.
                sizes.append((self.root / entry.path).stat().st_size)
        return statistics.median_low(sizes or [0])

    def fingerprint(self, by_content: bool = True) -> str:
        """A digest that changes with any entry or file.

        Without `by_content` it uses the sizes and dates of the files, for a set that is too large to read.
        """
        digest = hashlib.sha256(ascii((str(self.root), self.notes)).encode())
        for entry in sorted(self.entries):
            states = [_state(self.root / path, by_content) for path in (entry.path, entry.mask) if path]
            digest.update(ascii((*entry, *states)).encode())
        return digest.hexdigest()


def _state(path: Path, by_content: bool) -> object:
    try:
        if by_content:
            return content_digest(path)
        status = path.stat()
    except OSError:  # The manifest reports unreadable files, all at once.
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def composed(text: str) -> str:
    """The text in Unicode's composed form, since macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", text)
