"""Reading the pictures of a field, so that they can be compared with the lab's."""

import hashlib
import math

import numpy as np

from eyechart.core.pixels import resize
from eyechart.data.entries import Listing
from eyechart.data.facts import Facts
from eyechart.errors import all_at_once, collected
from eyechart.field.grouping import Grouping
from eyechart.field.lab import Lab, Survey
from eyechart.field.reading import MOST_PICTURES, FieldPicture, Reading
from eyechart.field.specimen import LEAST_SIDE, Specimen, require_measurable
from eyechart.images import load_in

GLANCE = 25  # This many pictures tell the size of the field's files.
SAME_SIZE = 1.3  # Files are compared as they are, unless their sizes differ by more than this factor.


def read_field(listing: Listing, lab: Lab, survey: Survey, facts: Facts, seed: int) -> Reading:
    entries = sorted(listing.entries)
    chosen = np.sort(np.random.default_rng(seed).permutation(len(entries))[:MOST_PICTURES])
    pictures = [
        FieldPicture(str(listing.root / each.path), each.path, each.label)
        for each in map(entries.__getitem__, chosen)
    ]
    resized, measured = _resizing(pictures, lab, facts), []
    with all_at_once() as faults:
        for picture in pictures:
            with collected(faults):
                measured.append((*_measure(picture, resized, facts), picture))
    # They are ordered by their pixels, so that names change no result.
    _, statistics, ordered = zip(*sorted(measured, key=lambda each: each[0]), strict=True)
    return Reading(list(ordered), len(entries), resized, Grouping(lab, survey, np.array(statistics)).groups())


def _resizing(pictures: list[FieldPicture], lab: Lab, facts: Facts) -> float:
    sides = []
    for picture in pictures[:: max(len(pictures) // GLANCE, 1)]:
        with collected([]):  # All bad files are listed later.
            sides.append(math.sqrt(math.prod(load_in(picture.path, facts.window).shape[:2])))
    factor = lab.units.side / float(np.median(sides or [lab.units.side]))
    return 1 if 1 / SAME_SIZE < factor < SAME_SIZE else round(factor, 3)


def _measure(picture: FieldPicture, resized: float, facts: Facts) -> tuple[bytes, np.ndarray]:
    image = load_in(picture.path, facts.window)
    require_measurable(min(image.shape[:2]), picture.path)
    specimen = Specimen.of(
        resize(image, [max(round(resized * side), LEAST_SIDE) for side in image.shape[:2]])
    )
    return hashlib.sha256(specimen.window.data).digest(), specimen.under({})
