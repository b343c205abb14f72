"""What adaptation and rectification gain for one feature and classifier, alone and together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eyechart.predict.variant import Variant
from eyechart.predict.votes import PLAIN, Votes, levels_with_blocks
from eyechart.rectify.rule import Rule
from eyechart.rectify.tuning import tune
from eyechart.scores import ABSENT, gain, score
from eyechart.select.nested import Selector, fixed

REPAIRS = {
    (False, False): "plain",
    (True, False): "adaptive",
    (False, True): "rectified",
    (True, True): "both",
}


def repair_rows(
    variants: Mapping[str, Votes], rules: Sequence[Rule], selector: Selector
) -> Iterator[dict[str, Any]]:
    """A row per rectifier, without and with adaptation, scored on the levels whose blocks have voted."""
    levels = levels_with_blocks(variants[PLAIN].outer)
    variants = {name: Votes(v.outer[..., levels, :], v.inner[..., levels, :]) for name, v in variants.items()}
    baseline = variants[PLAIN].outer[..., 0]
    rectifiers = {"none": fixed(None), **{rule.name: fixed(rule) for rule in rules}, "tuned": tune}
    for adapted in (False, True):
        candidates = {
            name: votes for name, votes in variants.items() if bool(Variant.named(name).measures) == adapted
        }
        for rectifier, choose_rule in rectifiers.items() if candidates else ():
            # Only the tuned rectifier may use votes of a classifier that was trained on blocks.
            allowed = candidates if adapted or rectifier == "tuned" else {PLAIN: variants[PLAIN]}
            predicted, _ = selector.predict(allowed, choose_rule)
            yield {
                "repair": REPAIRS[adapted, rectifier != "none"],
                "rectifier": rectifier,
                **score(predicted, selector.truth),
                **gain(predicted, baseline, selector.truth),
                "changed": np.mean((predicted != baseline)[baseline != ABSENT]),
            }


def without_adaptation(repairs: pd.DataFrame) -> pd.DataFrame:
    return repairs[repairs["repair"].isin(["plain", "rectified"])].drop(columns="repair")
