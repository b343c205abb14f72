"""Which images are one source, and so must stay on one side of every split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import DisjointSet

from eyechart.data.likeness import look_alikes
from eyechart.data.names import originals


def linked(groups: pd.Series, *links: Sequence[str] | pd.Series) -> pd.Series:
    """Join the groups that share a value in any of the `links`, in which "" links nothing.

    A joined group takes the name that sorts first.
    """
    joined = DisjointSet(groups)
    for values in links:
        first_seen: dict[str, str] = {}
        for value, group in zip(values, groups, strict=True):
            if value:
                joined.merge(first_seen.setdefault(value, group), group)
    names = {joined[name]: name for name in map(min, joined.subsets())}
    return groups.map(lambda group: names[joined[group]])


def alike(table: pd.DataFrame) -> pd.Series:
    """For images that are one source by their looks or names, the name that sorts first, and else "".

    It is also "" where they are known to be one source anyway.
    """
    distinct = table.drop_duplicates("digest")
    looks = dict(zip(distinct["digest"], look_alikes(distinct["thumbnail"].tolist()), strict=True))
    clusters = table.groupby(linked(table["digest"].map(looks), originals(table)))
    return clusters["name"].transform("min").where(clusters["known_group"].transform("nunique") > 1, "")


def samples(table: pd.DataFrame) -> pd.Series:
    """Kylberg's physical samples, where every class has several and the user has made no split."""
    usable = table.groupby("label")["part"].nunique().min() > 1 and not table["split"].any()
    return (table["label"] + "-" + table["part"]).where(np.full(len(table), usable), "")
