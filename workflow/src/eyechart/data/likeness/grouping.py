"""Which matches join their pictures, and which only show one fixture or one design."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eyechart.data.likeness.comparison import Match

RIVALS = 4  # What a picture shares with this many other parts is taken for a fixture.
CLOSE = 1 / 3  # Pictures of one part differ by less than this share of what distinct parts differ by.


def grouped(matches: Mapping[tuple[int, int], Match], count: int) -> np.ndarray:
    """A group for each of `count` pictures.

    Copies are joined first. Pictures that differ follow if they are much closer than their rivals are, or if
    there are too few rivals to tell, since joining cannot inflate a score.
    """
    pairs = np.array(list(matches), int).reshape(-1, 2)
    alike = np.array([match.alike for match in matches.values()], bool)
    differences = np.array([match.difference for match in matches.values()], float)
    joined = alike & (differences == 0)
    while True:
        graph = sparse.coo_array((np.ones(joined.sum()), pairs[joined].T), (count, count))
        groups = connected_components(graph, directed=False)[1]
        usual = _usual_differences(groups[pairs], differences, count)
        close = alike & ~joined & (differences < CLOSE * usual[groups[pairs]].min(axis=1))
        if not close.any():
            return groups
        joined |= close


def _usual_differences(pairs: np.ndarray, differences: np.ndarray, count: int) -> np.ndarray:
    """By how much each group differs from its rivals. It is infinite where they are too few."""
    both_ways = {"group": pairs.ravel(), "rival": pairs[:, ::-1].ravel(), "by": differences.repeat(2)}
    table = pd.DataFrame(both_ways)
    rivals = table[table["group"] != table["rival"]].groupby(["group", "rival"])["by"].min().groupby("group")
    return rivals.median()[rivals.size() >= RIVALS].reindex(range(count), fill_value=np.inf).to_numpy()
