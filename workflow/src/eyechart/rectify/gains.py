"""What rectification and adaptation gain for one subject, alone and together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from eyechart.classify.variant import PLAIN, Variant
from eyechart.core.folds import Folds, Votes
from eyechart.core.predictions import ABSENT, ByMode, levels_with_blocks
from eyechart.core.scores import gain, score
from eyechart.core.tables import Row, Tables, keyed, stacked
from eyechart.core.truth import Truth
from eyechart.rectify.nested import Selector, fixed
from eyechart.rectify.rule import fixed_rules
from eyechart.rectify.tuning import tune
from eyechart.settings.sections import Settings

# The values of the column `repair`, by whether the classifier is adapted and then whether it is rectified.
TREATMENTS = {False: ("plain", "rectified"), True: ("adaptive", "both")}


@dataclass(frozen=True)
class RectifierGains:
    truth: Truth
    folds: Folds
    settings: Settings

    def of_pipeline(self, mode: str, variants: Mapping[Variant, Votes], tuned: bool = True) -> Tables:
        """Make the table `repairs`, scored on the levels whose blocks have voted."""
        return keyed({"repairs": self._rows(variants, tuned)}, mode=mode)

    def of_trained(self, predictions: ByMode) -> Tables:
        """Make that table for each mode with blocks. It needs predictions on the training side too."""
        tuned = self.settings.model.rectify
        return stacked(
            self.of_pipeline(mode, {PLAIN: Votes.of_trained(each.votes[0], self.folds)}, tuned)
            for mode, each in predictions.items()
            if len(levels_with_blocks(each.votes))
        )

    def _rows(self, variants: Mapping[Variant, Votes], tuned: bool) -> Iterator[Row]:
        selector = Selector(self.truth, self.folds, self.settings.block_layout)
        levels = levels_with_blocks(variants[PLAIN].outer)
        variants = {key: Votes(*(side[..., levels, :] for side in votes)) for key, votes in variants.items()}
        baseline = variants[PLAIN].outer[..., 0]
        rectifiers = {"none": fixed(None), **{rule.name: fixed(rule) for rule in fixed_rules(self.settings)}}
        rectifiers |= {"tuned": tune} if tuned else {}
        for adapted in (False, True):
            candidates = {each: votes for each, votes in variants.items() if bool(each.measures) == adapted}
            for rectifier, choose_rule in rectifiers.items() if candidates else ():
                # Only the tuned rectifier may use votes of a classifier that was trained on blocks.
                allowed = candidates if adapted or rectifier == "tuned" else {PLAIN: variants[PLAIN]}
                predicted, _ = selector.predict(allowed, choose_rule)
                yield {
                    "repair": TREATMENTS[adapted][rectifier != "none"],
                    "rectifier": rectifier,
                    **score(predicted, self.truth),
                    **gain(predicted, baseline, self.truth),
                    "changed": np.mean((predicted != baseline)[baseline != ABSENT]),
                }
