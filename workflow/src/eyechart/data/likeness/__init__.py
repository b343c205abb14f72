"""Finding look-alikes: copies, frames of one video, and exposures and overlapping crops of one part.

`search` runs the steps. `candidates` proposes pairs, from `landmarks`, `speckle` and `outlines`. `comparison`
assesses a pair by its `alignment`, `agreement` and `leftover`, and `grouping` tells copies from fixtures.
"""

from eyechart.data.likeness.search import look_alikes
from eyechart.data.likeness.thumbnails import thumbnail

__all__ = ["look_alikes", "thumbnail"]
