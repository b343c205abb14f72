"""Whether a reading was drawn on purpose. Faces, wheels and windows often make a valid code by accident."""

from eyechart.artcodes.rules import CLASSIC
from eyechart.artcodes.sightings import Sighting

MIN_VOTES = 20
MIN_FILL = 0.35  # Of a root, by its regions. Eyes take less of a face.
MAX_BLOB_SHARE = 0.4  # Of the regions. With more, a region is only an outline around its blob.
MAX_EMPTY = 1.5  # Empty holes for each region. With more, other lines run through the root.


def is_convincing(typical: Sighting, votes: int) -> bool:
    """A classic code is evidence in itself, with its five regions and its checksum."""
    if CLASSIC.allows(typical.code):
        return True
    tree, regions = typical.tree, typical.regions
    return bool(
        votes >= MIN_VOTES
        and tree.area[regions].sum() >= MIN_FILL * tree.area[typical.root]
        and typical.blob_share <= MAX_BLOB_SHARE
        and len(tree.children(typical.root)) - len(regions) <= MAX_EMPTY * len(regions)
    )
