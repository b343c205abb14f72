"""The rules decide which nodes of a region adjacency tree are Artcodes, and what their codes are."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eyechart.artcodes.tree import Tree

Code = tuple[int, ...]


@dataclass(frozen=True)
class Rules:
    """The codes that count. The defaults are the official scanner's when no codes are registered.

    A code is a sorted tuple with the number of blobs in each region.

    Parameters
    ----------
    min_regions, max_regions : the fewest and the most regions that a marker may have.
    max_blobs : the most blobs that one region may have.
    checksum : a positive number that must divide the total number of blobs.

    Raises
    ------
    ValueError : if the checksum is not positive.

    Examples
    --------
    >>> from eyechart.artcodes.decode import Rules
    >>> rules = Rules(min_regions=4, max_regions=6, max_blobs=8, checksum=2)
    >>> rules.allows((1, 1, 2, 4)), rules.allows((1, 1, 2, 3))
    (True, False)
    """

    min_regions: int = 3
    max_regions: int = 20
    max_blobs: int = 20
    checksum: int = 1

    def __post_init__(self) -> None:
        if self.checksum < 1:
            raise ValueError(f"the checksum must be at least 1, which allows any total, not {self.checksum}")

    def allows(self, code: Code) -> bool:
        return (
            self.min_regions <= len(code) <= self.max_regions
            and max(code, default=0) <= self.max_blobs
            and sum(code) % self.checksum == 0
        )

    def loosened(self) -> "Rules":
        """Return rules that allow every code that these rules or the defaults allow."""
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
    """Return the code of each valid root, which is the sorted blob counts of its non-empty regions."""
    by_root = {}
    roots = np.flatnonzero((counts.regions >= max(rules.min_regions, 1)) & (counts.nested == 0))
    for root in roots.tolist():
        code = tuple(sorted(int(blobs) for blobs in counts.holes[tree.children(root)] if blobs))
        if rules.allows(code):
            by_root[root] = code
    return by_root
