"""Relations that need no labels: a changed image should keep its prediction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from eyechart.degrade.shards import RELATED
from eyechart.predict.votes import PLAIN, load_votes
from eyechart.scores import ABSENT, rate
from eyechart.store import PathLike


def invariance_tables(
    path: PathLike, manifest: pd.DataFrame, relations: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """The rate at which each relation is broken, and the images that break it."""
    original = load_votes(path, "clean")[PLAIN].outer[0, :, 0, 0]
    changed = load_votes(path, RELATED)[PLAIN].outer[0, :, :, 0]
    scored = manifest[original != ABSENT]
    broken = (changed != original[:, None])[original != ABSENT]
    rates = [
        {"relation": relation, "images": len(each), "violations": each.sum()}
        | rate("rate", each, scored["source"].to_numpy())
        for relation, each in zip(relations, broken.T, strict=True)
    ]
    rows, columns = np.nonzero(broken)
    offenders = pd.DataFrame(
        {"relation": np.array(relations)[columns], "path": scored["name"].to_numpy(str)[rows]}
    )
    return {
        "invariance": pd.DataFrame(rates),
        "invariance_images": offenders.sort_values(["relation", "path"]),
    }
