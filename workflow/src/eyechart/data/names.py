"""What the paths of images say about their sources."""

import re
from pathlib import PurePosixPath

import pandas as pd

from eyechart.data.arrays import ORIGIN as ARRAYS
from eyechart.data.entries import Listing, composed
from eyechart.errors import InputError, some_of

# Tools that name each copy after its original. Roboflow also numbers the frames of a video.
_EXPORTS = (
    re.compile(r"(.+?_(?:mp4|mov|avi|mkv|webm))-\d+_\w+\.rf\.\w+", re.IGNORECASE),  # clip_mp4-12_jpg.rf.1f0c
    re.compile(r"(.+?)\.rf\.\w+"),  # shot_jpg.rf.1f0c
    re.compile(r".*?_original_(.+)\.\w+_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$"),  # Augmentor.
)
# Endings that mark a copy, as in shot_aug2 or `shot - Copy (2)`, provided that the original is there too.
_WORDS = "copy|aug|augmented|[hv]?flip|flipped|mirror|mirrored|rot|rotated|crop|cropped"
_ENDING = re.compile(rf"(?:[ _-]+(?:{_WORDS})(?:[ _-]*\(?\d+\)?)?)+$", re.IGNORECASE)


def originals(table: pd.DataFrame) -> pd.Series:
    """For each image, the original that its name plainly gives, or else "".

    Each class may number its files anew, so an original is only sought within the image's class.
    """
    stems = table["name"].map(lambda path: PurePosixPath(path).stem)
    name, original = (table["label"] + "/" + names for names in (stems, stems.map(_original)))
    exported = stems.map(lambda stem: any(export.match(stem) for export in _EXPORTS))
    copied = (original != name) & (exported | original.isin(name))
    return original.where(copied | name.isin(original[copied]), "")


def _original(stem: str) -> str:
    for export in _EXPORTS:
        if match := export.match(stem):
            return match[1]
    return _ENDING.sub("", stem)


def matching(paths: pd.Series, pattern: str | None) -> pd.Series:
    """Whether the pattern, if there is one, is found in each path."""
    return paths.map(lambda path: bool(pattern and re.search(composed(pattern), composed(path))))


def by_pattern(paths: pd.Series, pattern: str, listing: Listing) -> pd.Series:
    """The group in each path: what the pattern's parentheses take, or else all that it matches."""
    if listing.origin == ARRAYS and paths.str.isdecimal().all():
        raise InputError(f"{ARRAYS}: they have no paths, from which `group_pattern` could take a group")
    expression = re.compile(composed(pattern))

    def group_of(path: str) -> str:
        match = expression.search(composed(path))
        return "/".join(filter(None, match.groups() or [match[0]])) if match else ""

    groups = paths.map(group_of)
    if missed := list(paths[groups == ""]):
        raise InputError(
            f"{listing.origin}: `group_pattern` finds no group in {len(missed)} of {len(paths)} paths: "
            f"{some_of(missed)}. It is {pattern}"
        )
    return groups
