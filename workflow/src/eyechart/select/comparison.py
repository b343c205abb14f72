"""Three selections on the same outer folds: `plain`, `papers` and `recommended`."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from eyechart.classify import CLASSIFIERS
from eyechart.features import FEATURES
from eyechart.predict.variant import Variant
from eyechart.predict.votes import PLAIN, Votes, load_votes
from eyechart.rectify.rule import Rule
from eyechart.rectify.tuning import best_of, tune
from eyechart.scores import gain, score
from eyechart.select.nested import ChooseRule, Selector, fixed
from eyechart.store import PathLike


class Candidate(NamedTuple):
    feature: str
    classifier: str
    variant: str

    @property
    def from_papers(self) -> bool:
        feature = self.feature in FEATURES and FEATURES[self.feature].from_papers
        return feature and self.classifier in CLASSIFIERS and Variant.named(self.variant).from_papers


def load_candidates(files: Mapping[tuple[str, str], PathLike], mode: str) -> dict[Candidate, Votes]:
    return {
        Candidate(*pair, variant): votes
        for pair, path in files.items()
        for variant, votes in load_votes(path, mode).items()
    }


def comparison_rows(
    candidates: Mapping[Candidate, Votes],
    configured: Collection[Sequence[str]],
    rules: Sequence[Rule],
    selector: Selector,
) -> Iterator[dict[str, Any]]:
    """A row per selection that has candidates; gains are over the first.

    Only `recommended` may go beyond the `configured` pairs of feature and classifier.
    """
    papers = {
        key: votes for key, votes in candidates.items() if key.from_papers and list(key[:2]) in configured
    }
    selections: dict[str, tuple[Mapping[Candidate, Votes], ChooseRule]] = {
        "plain": ({key: votes for key, votes in papers.items() if key.variant == PLAIN}, fixed(None)),
        "papers": (papers, partial(best_of, rules)),
        "recommended": (candidates, tune),
    }
    baseline = None
    for pipeline, (allowed, choose_rule) in selections.items():
        if not allowed:
            continue
        predicted, choices = selector.predict(allowed, choose_rule)
        baseline = predicted if baseline is None else baseline
        usual = Counter(choices).most_common(1)[0][0]
        yield {
            "pipeline": pipeline,
            **score(predicted, selector.truth),
            **gain(predicted, baseline, selector.truth),
            **{f"usual_{part}": name for part, name in usual._asdict().items()},
        }
