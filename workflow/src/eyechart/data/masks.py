"""Telling segmentation masks from images, and finding the image that each belongs to.

A name alone is seldom enough: `mask` and `no_mask` are classes of faces. So a few suspects are opened.

A mask may mark with any value or colour, on any plain or transparent ground.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from eyechart.data.entries import Entry
from eyechart.errors import InputError
from eyechart.io.filetypes import IMAGE_SUFFIXES

if TYPE_CHECKING:
    import numpy as np

_WORDS = r"masks?|gt|ground[ _-]?truths?|seg|segmentations?|annotations?|labels?"
_FOLDER = re.compile(rf"(.*[ _-])?({_WORDS}|trimaps)|segmentation(class|object)", re.IGNORECASE)
_CERTAIN_FOLDER = re.compile(r"ground[ _-]?truths?", re.IGNORECASE)
_AFFIX = re.compile(rf"^({_WORDS})[ _.-]|[ _.-]({_WORDS})([ _-]?\d{{1,2}})?$", re.IGNORECASE)
SAMPLE = 9  # This many files of each suspected kind are opened.
FEW_VALUES, THEIR_SHARE = 4, 0.9  # A few values fill this share of a mask, whose edges may be soft.
LEAST_GROUND = 0.1  # Black is the ground if it fills this share of a mask, and else its median value is.
FAINT = 8  # What is this many times fainter than a mask's strongest pixel is a soft edge, or JPEG's ringing.


def find_masks(root: Path, paths: Sequence[str]) -> set[str]:
    files = {path: PurePosixPath(path) for path in paths}
    stems = defaultdict(list)
    for path, file in files.items():
        stems[file.parent, file.stem].append(path)
    masks, suspects = set(), defaultdict(list)
    for path, file in files.items():
        plain = _AFFIX.sub("", file.stem)
        beside_its_image = plain != file.stem and (file.parent, plain) in stems
        if beside_its_image or any(map(_CERTAIN_FOLDER.fullmatch, file.parts[:-1])):
            masks.add(path)
        elif folder := next(filter(_FOLDER.fullmatch, file.parts[:-1]), None):
            suspects["folder", folder].append(path)
        elif plain != file.stem:
            suspects["name", file.stem.replace(plain, "")].append(path)
        elif len(stems[file.parent, file.stem]) > 1:  # For example, 001.png lies beside 001.jpg.
            suspects["twin", file.suffix].append(path)
    flat = {path for each in suspects.values() if _are_flat(root, each) for path in each}
    rest = [path for path in paths if path not in flat and path not in masks]
    return masks | flat if flat and rest and not _are_flat(root, rest) else masks  # Drawings are flat too.


def with_masks(entries: Sequence[Entry], masks: Collection[str]) -> tuple[Entry, ...]:
    """Give each mask to the image of its name. Of several, that is the one with most folders in common."""
    by_stem, mask_of = defaultdict(list), dict[str, str]()
    for entry in entries:
        by_stem[PurePosixPath(entry.path).stem].append(entry.path)
    folders = {PurePosixPath(entry.path).parent for entry in entries}
    for mask in sorted(masks):
        file = PurePosixPath(mask)
        inner = [part for part in file.parent.parts if not _FOLDER.fullmatch(part)]
        # A mask may lie in a folder of its image's name, or have that whole name before its own ending.
        stems = *inner[1:][-1:], _AFFIX.sub("", file.stem), file.stem, PurePosixPath(file.stem).stem
        images = next((by_stem[stem] for stem in stems if stem in by_stem), [])
        shared = [len({*file.parent.parts} & {*PurePosixPath(image).parent.parts}) for image in images]
        if images and shared.count(max(shared)) == 1 and (max(shared) or not inner or len(folders) == 1):
            mask_of.setdefault(images[shared.index(max(shared))], mask)
    return tuple(entry._replace(mask=entry.mask or mask_of.get(entry.path, "")) for entry in entries)


def masks_near(root: Path, paths: Sequence[str]) -> set[str]:
    """Find the masks of the images that a sheet lists: beside them, or in nearby folders named for masks."""
    images = [root / path for path in paths]
    folders, stems = {image.parent for image in images}, {image.stem for image in images}
    above = {
        each for folder in folders for each in (folder, *folder.parents[:2]) if each.is_relative_to(root)
    }
    named = [each for folder in above for each in folder.glob("*") if _FOLDER.fullmatch(each.name)]
    files = chain(*(folder.glob("*") for folder in folders), *(folder.rglob("*") for folder in named))
    others = {
        str(file.relative_to(root) if file.is_relative_to(root) else file)
        for file in set(files) - set(images)
        if file.suffix.lower() in IMAGE_SUFFIXES and {file.stem, _AFFIX.sub("", file.stem)} & stems
    }
    return find_masks(root, [*paths, *sorted(others)]) & others if others else set()


def read_mask(path: str) -> "np.ndarray":
    """Return which pixels differ from the ground."""
    import numpy as np

    from eyechart.images import load_pixels
    from eyechart.images.decoding import decode

    opacity = decode(path).opacity
    pixels = np.atleast_3d(opacity if opacity is not None and not opacity.all() else load_pixels(path))
    is_on_black = (~pixels.any(axis=2)).mean() >= LEAST_GROUND
    differences = np.abs(pixels - (0 if is_on_black else np.median(pixels, axis=(0, 1)))).max(axis=2)
    return differences > differences.max() // FAINT


def _are_flat(root: Path, paths: Sequence[str]) -> bool:
    import numpy as np  # Slow to import, and most folders have no suspects.

    from eyechart.images import load

    votes = []
    for path in paths[:: -(-len(paths) // SAMPLE)]:
        with suppress(InputError):  # The manifest lists all bad files at once.
            counts = np.sort(np.bincount(load(root / path).ravel()))
            votes.append(counts[-FEW_VALUES:].sum() >= THEIR_SHARE * counts.sum())
    return sum(votes) > len(votes) / 2
