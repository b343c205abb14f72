"""The recommended model beside the best that the papers offer, on the same outer folds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from eyechart.classify import CLASSIFIERS, Pair
from eyechart.classify.variant import PLAIN, Variant
from eyechart.core.blocks import Blocks
from eyechart.core.folds import Votes
from eyechart.core.scores import gain, mcc, score
from eyechart.core.tables import Row
from eyechart.core.truth import Truth
from eyechart.rectify.nested import ChooseRule, Selector, fixed
from eyechart.rectify.rule import Rule, rectify

FEATURES = ("lbp", "fra", "hog", "ecm", "soh")  # Those of the papers.
Candidates = Mapping[tuple[Pair, Variant], Votes]


def comparison_rows(
    candidates: Candidates,
    shipped: np.ndarray,
    choice: tuple[Pair, Variant],
    rules: Sequence[Rule],
    selector: Selector,
) -> Iterator[Row]:
    """Yield the rows `plain` and `papers` if they have candidates, and then the row `recommended`.

    Gains are measured against the first row. `plain` and `papers` are trained on this mode alone. `shipped`
    holds the recommended model's out-of-fold labels.
    """
    papers = {key: votes for key, votes in candidates.items() if _from_papers(*key)}
    selections: dict[str, tuple[Candidates, ChooseRule]] = {
        "plain": ({key: votes for key, votes in papers.items() if key[1] == PLAIN}, fixed(None)),
        "papers": (papers, partial(_best_of, rules)),
    }
    selected = {name: selector.predict(*selection) for name, selection in selections.items() if papers}
    selected["recommended"] = shipped, [choice]
    baseline, _ = next(iter(selected.values()))
    for pipeline, (predicted, choices) in selected.items():
        pair, variant = Counter(choices).most_common(1)[0][0]
        yield {
            "pipeline": pipeline,
            **score(predicted, selector.truth),
            **gain(predicted, baseline[: len(predicted)], selector.truth),
            "usual_feature": pair.feature,
            "usual_classifier": pair.classifier,
            "usual_variant": variant.name,
        }


def _from_papers(pair: Pair, variant: Variant) -> bool:
    in_papers = len(variant.measures) <= 1 and variant.binning == "width" and not variant.on_blocks
    return in_papers and pair.feature in FEATURES and pair.classifier in CLASSIFIERS.keys() - {"stiff-lin"}


def _best_of(rules: Sequence[Rule], votes: np.ndarray, truth: Truth, blocks: Blocks) -> Rule | None:
    """Return the fixed rule with the best MCC, or None if no rule beats the original labels."""
    return max([None, *rules], key=lambda rule: mcc(rectify(votes, rule, blocks, truth.positive), truth))
