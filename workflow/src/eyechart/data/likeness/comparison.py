"""The verdict on one pair of pictures."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from eyechart.data.likeness.agreement import agreement
from eyechart.data.likeness.alignment import overlay
from eyechart.data.likeness.leftover import leftover
from eyechart.data.likeness.thumbnails import Thumbnail

# Two pictures may share a design from the significance RESEMBLANCE, and may show one part from LIKENESS.
RESEMBLANCE, LIKENESS = 8, 14
# Tiny or smooth copies cannot reach LIKENESS. But chance seldom makes most of two pictures agree in place,
# so RESEMBLANCE is enough up to the first of these offsets, and LIKENESS is needed from the second.
OFFSETS = 0.015, 0.07


class Match(NamedTuple):
    alike: bool  # Whether the pictures share enough to show one part.
    difference: float  # It is 0 if only noise is left once what they share is taken out.


def compare(first: Thumbnail, second: Thumbnail, poses: Iterable[np.ndarray | None]) -> Match | None:
    """How two thumbnails match in the first of the poses in which they resemble each other."""
    for pose in poses:
        if pose is None or not (pair := overlay(first.grey, second.grey, pose)):
            continue
        significance, coarse, overall = agreement(pair)
        if significance < RESEMBLANCE:
            continue
        if left := leftover(pair, overall, first.blotchy or second.blotchy):
            return Match(significance >= LIKENESS, left + 1 - overall)
        needed = np.interp(pair.offset, OFFSETS, (RESEMBLANCE, LIKENESS)) if coarse > 0.5 else LIKENESS
        return Match(significance >= needed, 0)
    return None
