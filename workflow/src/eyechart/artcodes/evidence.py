"""Decide whether a code was drawn on purpose. Faces, wheels and windows often make one by accident.

The limits were set on 1,538 icons, avatars and pieces of clip art, which are not those that the docs score.
"""

from eyechart.artcodes.rules import CLASSIC
from eyechart.artcodes.sightings import Sighting

MIN_VOTES = 20
MIN_FILL = 0.35  # The regions fill at least this share of the root. Eyes fill less of a face.
MAX_BLOB_SHARE = 0.4  # If its blob fills more of a region, the region is only an outline around the blob.
MAX_EMPTY = 1.5  # With more empty holes per region than this, other lines run through the root.


def is_convincing(typical: Sighting, votes: int) -> bool:
    """Tell whether a reading looks deliberate. A classic code does, with its five regions and checksum."""
    if CLASSIC.allows(typical.code):
        return True
    tree, regions = typical.tree, typical.regions
    return bool(
        votes >= MIN_VOTES
        and tree.area[regions].sum() >= MIN_FILL * tree.area[typical.root]
        and typical.blob_share <= MAX_BLOB_SHARE
        and len(tree.children(typical.root)) - len(regions) <= MAX_EMPTY * len(regions)
    )
