"""Which nodes of a region adjacency tree are Artcodes, and what they say."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eyechart.artcodes.tree import Tree

Code = tuple[int, ...]


@dataclass(frozen=True)
class Rules:
    """The codes that count. The defaults are the official scanner's when no codes are registered."""

    min_regions: int = 3
    max_regions: int = 20
    max_blobs: int = 20  # In one region.
    checksum: int = 1  # Must divide the total number of blobs.

    def allows(self, code: Code) -> bool:
        return (
            self.min_regions <= len(code) <= self.max_regions
            and max(code, default=0) <= self.max_blobs
            and sum(code) % self.checksum == 0
        )

    def loosened(self) -> "Rules":
        """Rules that allow whatever these or the defaults do."""
        return Rules(
            min(self.min_regions, LOOSE.min_regions),
            max(self.max_regions, LOOSE.max_regions),
            max(self.max_blobs, LOOSE.max_blobs),
        )


LOOSE = Rules()
CLASSIC = Rules(min_regions=5, max_regions=5, max_blobs=6, checksum=3)


class Census(NamedTuple):
    """What each node of a tree would hold if it were the root of a marker."""

    holes: np.ndarray  # Its children.
    regions: np.ndarray  # Holes with something in them.
    nested: np.ndarray  # Regions that are spoilt by a blob with a hole.


def census(tree: Tree, ink: np.ndarray | bool = True) -> Census:
    """Count two and three levels down from each node. Only those marked as `ink` have regions."""
    holes = tree.sum_children(np.ones(len(tree)))
    regions = tree.sum_children(holes > 0)
    return Census(holes, regions * ink, tree.sum_children(regions > 0) * ink)


def codes(tree: Tree, counts: Census, rules: Rules = LOOSE) -> dict[int, Code]:
    """The code of each valid root: the sorted blob counts of its regions, empty ones left out."""
    found = {}
    roots = np.flatnonzero((counts.regions >= max(rules.min_regions, 1)) & (counts.nested == 0))
    for root in roots.tolist():
        blobs = counts.holes[tree.children(root)]
        code = tuple(sorted(int(count) for count in blobs if count))
        if rules.allows(code):
            found[root] = code
    return found
