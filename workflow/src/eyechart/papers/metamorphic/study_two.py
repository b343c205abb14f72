"""Study 2 and the rectification analysis of Xu et al., with the paper's future work, from stored votes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
import pandas as pd

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import ABSENT
from eyechart.core.truth import Truth
from eyechart.papers.metamorphic.layouts import Layouts
from eyechart.rectify.rule import Evidence, Rule, Weights, rectify, rho

THRESHOLD_STEPS = 21
SEPARATION_SHARES = (0, 0.2, 0.4, 0.6, 0.8, 1)


def metrics(tp: Any, tn: Any, fp: Any, fn: Any) -> dict[str, float]:
    """Compute the paper's six metrics, averaged over runs. An empty denominator gives zero."""
    tp, tn, fp, fn = (np.asarray(count, float) for count in (tp, tn, fp, fn))
    fractions = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "accuracy": (tp + tn, tp + tn + fp + fn),
        "tnr": (tn, tn + fp),
        "f2": (5 * tp, 5 * tp + 4 * fn + fp),
        "mcc": (tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }
    return {key: float(np.mean(top / np.where(base > 0, base, 1))) for key, (top, base) in fractions.items()}


def net_gain(changes: pd.DataFrame) -> float:
    """Return correct minus incorrect rectifications, as a share of all images (section 5.1)."""
    return float((changes["correct"] - changes["incorrect"]).sum() / changes["images"].sum())


@dataclass(frozen=True)
class StudyTwo:
    truth: Truth
    names: pd.Series
    layouts: Layouts
    rules: Sequence[Rule]
    runs: int  # The number of runs behind the metrics. The analysis of changes uses all runs.

    def tables(self, by_trees: Mapping[int, np.ndarray], analysis_trees: int) -> dict[str, pd.DataFrame]:
        """Make the tables from one classifier's votes (runs, images, layout columns), by number of trees."""
        scored = next(iter(by_trees.values()))[0, :, 0] != ABSENT
        if not scored.all():
            kept = StudyTwo(self.truth.take(scored), self.names[scored], self.layouts, self.rules, self.runs)
            return kept.tables({trees: votes[:, scored] for trees, votes in by_trees.items()}, analysis_trees)
        columns = self.layouts.columns(self.layouts.configured)
        analysed = by_trees[min(by_trees, key=lambda trees: abs(trees - analysis_trees))]
        curves = []
        for (trees, votes), rule in product(by_trees.items(), (None, *self.rules)):
            scores = self._score(self._rectify(votes[..., columns], rule))
            curves.append({"trees": trees, "rectifier": rule.name if rule else "none", **scores})
        return {
            "enhancement": pd.DataFrame(curves),
            "changes": pd.concat([self._changes(analysed[..., columns], rule) for rule in self.rules]),
            "block_votes": self._block_votes(analysed[0][:, columns]),
            "threshold_map": pd.DataFrame(self._threshold_map(analysed[..., columns])),
            "mask_sweep": pd.DataFrame(self._mask_sweep(analysed)),
        }

    def _rectify(self, votes: np.ndarray, rule: Rule | None, blocks: Blocks | None = None) -> np.ndarray:
        return rectify(votes, rule, blocks or self.layouts.configured, self.truth.positive)

    def _score(self, predicted: np.ndarray) -> dict[str, float]:
        alarm, true = predicted[: self.runs] == self.truth.positive, self.truth.labels == self.truth.positive
        cells = alarm & true, ~alarm & ~true, alarm & ~true, ~alarm & true
        return metrics(*(cell.sum(axis=1) for cell in cells))

    def _changes(self, votes: np.ndarray, rule: Rule) -> pd.DataFrame:
        """Make Table 2: for each class, the mean number of labels that a run sets right and wrong."""
        before, after = votes[..., 0] == self.truth.labels, self._rectify(votes, rule) == self.truth.labels
        changes = {"correct": (after & ~before).mean(axis=0), "incorrect": (before & ~after).mean(axis=0)}
        labels = np.array(self.truth.classes)[self.truth.labels]
        table = pd.DataFrame({"rectifier": rule.name, "label": labels, "images": 1, **changes})
        table = table.groupby(["rectifier", "label"], as_index=False).sum()
        return table.assign(net_gain=net_gain(table))

    def _block_votes(self, votes: np.ndarray) -> pd.DataFrame:
        """List one run, image by image, under the first rule (Figs. 10 and 11). A 1 is a positive vote."""
        classes, rule = np.array(self.truth.classes), self.rules[0]
        assert self.truth.positive is not None
        positive = (votes == self.truth.positive) * 1
        return pd.DataFrame(
            {
                "path": self.names.to_numpy(),
                "label": classes[self.truth.labels],
                "original": classes[votes[:, 0]],
                "rectified": classes[self._rectify(votes, rule)],
                "rho": rho(votes, self.truth.positive, self.layouts.configured, rule.weights),
                **{f"block_{view}": positive[:, view] for view in range(1, votes.shape[1])},
            }
        )

    def _threshold_map(self, votes: np.ndarray) -> Iterator[dict[str, float]]:
        blocks, weights = self.layouts.configured, self.rules[0].weights
        evidence = Evidence.of(votes, blocks, weights, self.truth.positive)
        steps = np.linspace(0, weights.total(blocks), THRESHOLD_STEPS).round(6)
        for t1, t2 in combinations_with_replacement(steps, 2):
            yield {"t1": t1, "t2": t2, **self._score(evidence.decide(t1, t2))}

    def _mask_sweep(self, votes: np.ndarray) -> Iterator[dict[str, Any]]:
        """Score every layout and every division of the total weight, under each pair of thresholds."""
        total = self.rules[0].weights.total(self.layouts.configured)
        for blocks in self.layouts.swept:
            layout_votes = votes[..., self.layouts.columns(blocks)]
            for share, rule in product(SEPARATION_SHARES, self.rules):
                reweighed = Rule(rule.t1, rule.t2, Weights.divided(blocks, share, total))
                yield {
                    "separation_blocks": blocks.grid**2,
                    "occlusion_blocks": len(blocks.masks),
                    "separation_share": share,
                    "rectifier": rule.name,
                    **self._score(self._rectify(layout_votes, reweighed, blocks)),
                }
