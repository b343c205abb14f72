"""The verification tables of one classifier."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eyechart.blocks import Blocks
from eyechart.predict.votes import PLAIN, load_votes
from eyechart.rectify.rule import Weights
from eyechart.scores import Truth
from eyechart.store import PathLike
from eyechart.verify.paper import draw_groups, p_values, with_summaries
from eyechart.verify.support import Support, judged_classes
from eyechart.verify.verdict import effects_by_level, judge


@dataclass(frozen=True)
class Verifier:
    truth: Truth
    blocks: Blocks
    weights: Weights
    alpha: float
    groups: int
    seed: int
    cross_validated: bool

    @classmethod
    def of(cls, truth: Truth, settings: Any, cross_validated: bool) -> "Verifier":
        """From the settings `blocks`, `weights`, `verify` and `seed`."""
        blocks, weights = Blocks(**settings.blocks), Weights(**settings.weights)
        return cls(
            truth, blocks, weights, **settings.verify, seed=settings.seed, cross_validated=cross_validated
        )

    def judge(self, votes: np.ndarray) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        return judge(votes, self.truth, self.blocks, self.alpha, self.cross_validated)

    def tables(self, path: PathLike, modes: Sequence[str]) -> dict[str, pd.DataFrame]:
        """The verdicts in every mode, and rho and the paper's tests on clean images."""
        rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for mode in modes:
            votes = load_votes(path, mode)[PLAIN].outer
            overall, per_class = self.judge(votes)
            found = {
                "verification": overall,
                "verification_classes": per_class,
                "verification_levels": list(effects_by_level(votes, self.truth, self.blocks)),
            }
            for name, new in found.items():
                rows[name] += [{"mode": mode, **row} for row in new]
        tables = {name: pd.DataFrame(table) for name, table in rows.items()}
        return tables | self._study_one(load_votes(path, "clean")[PLAIN].outer)

    def _study_one(self, votes: np.ndarray) -> dict[str, pd.DataFrame]:
        rng = np.random.default_rng(self.seed)
        frames: dict[str, list[Any]] = defaultdict(list)
        for label in judged_classes(votes, self.truth):
            support = Support.of(votes, self.truth, label, self.blocks)
            rho = support.rho(self.blocks, self.weights)
            groups = draw_groups(rho, support.member, self.groups, rng)
            sides = {"own": rho[support.member], "rest": rho[~support.member]}
            found = {
                "paper_tests": with_summaries(p_values(groups)),
                "rho": _spread(sides | {str(number): group for number, group in enumerate(groups[1:], 1)}),
            }
            for name, frame in found.items():
                frame.insert(0, "label", self.truth.classes[label])
                frames[name].append(frame)
        return {name: pd.concat(found, ignore_index=True) for name, found in frames.items()}


def _spread(groups: dict[str, np.ndarray]) -> pd.DataFrame:
    """What a box plot shows of each group."""
    rows = [
        (name, len(rho), rho.mean(), *np.quantile(rho, [0, 0.25, 0.5, 0.75, 1]))
        for name, rho in groups.items()
        if len(rho)
    ]
    return pd.DataFrame(rows, columns=["group", "sources", "mean", "min", "q1", "median", "q3", "max"])
