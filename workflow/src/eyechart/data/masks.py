"""Telling segmentation masks from the images that they belong to.

A name alone is seldom enough: `mask` and `no_mask` are classes of faces. So a few suspects are opened.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from eyechart.errors import InputError

_WORDS = r"masks?|gt|ground[ _-]?truths?|seg|segmentations?|annotations?|labels?"
_FOLDER = re.compile(rf"(.*[ _-])?({_WORDS}|trimaps)|segmentation(class|object)", re.IGNORECASE)
_CERTAIN_FOLDER = re.compile(r"ground[ _-]?truths?", re.IGNORECASE)
_AFFIX = re.compile(rf"^({_WORDS})[ _.-]|[ _.-]({_WORDS})([ _-]?\d)?$", re.IGNORECASE)
SAMPLE = 9  # This many files of each suspected kind are opened.
FEW_VALUES, THEIR_SHARE = 4, 0.9  # A few values fill this share of a mask, whose edges may be soft.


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


def _are_flat(root: Path, paths: Sequence[str]) -> bool:
    import numpy as np  # Slow to import, and most folders have no suspects.

    from eyechart.images import load

    votes = []
    for path in paths[:: -(-len(paths) // SAMPLE)]:
        with suppress(InputError):  # The manifest lists all bad files at once.
            counts = np.sort(np.bincount(load(root / path).ravel()))
            votes.append(counts[-FEW_VALUES:].sum() >= THEIR_SHARE * counts.sum())
    return sum(votes) > len(votes) / 2
