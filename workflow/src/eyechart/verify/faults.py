"""Seeding faults into a working pipeline, to see which of them verification finds."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from eyechart.blocks import Blocks
from eyechart.extract.samples import Samples
from eyechart.extract.shard import Describe
from eyechart.predict.crossval import CrossValidation
from eyechart.predict.pipeline import Pipeline
from eyechart.predict.variant import Variant
from eyechart.predict.votes import Folds, blank
from eyechart.scores import ABSENT, accuracy
from eyechart.verify.paper import draw_groups, p_values
from eyechart.verify.support import Support, judged_classes
from eyechart.verify.tables import Verifier
from eyechart.verify.verdict import RANKED, passes


def sound_and_dim(
    images: Iterable[np.ndarray], describe: Describe, blocks: Blocks
) -> tuple[Samples, Samples]:
    """Samples of `images` (batches of one), as they are and as 12-bit data looks when read as 16-bit."""
    views = [
        describe(np.concatenate([image, image >> 4]), blocks.boxes(*image.shape[1:3])) for image in images
    ]
    sound, dim = np.stack(views, axis=1)
    return Samples.of_views(sound), Samples.of_views(dim)


@dataclass(frozen=True)
class Trial:
    """A cross-validated pipeline that works, and the means to break it."""

    validation: CrossValidation
    dim: Samples  # The images in the wrong range.
    fitted: list[tuple[Pipeline, np.ndarray]]  # Each fold's pipeline and test images.
    rng: np.random.Generator

    def votes(self, samples: Samples | None = None, **broken: Any) -> np.ndarray:
        samples = samples or self.validation.samples
        votes = blank((1, len(samples.whole), *samples.views))
        for pipeline, test in self.fitted:
            votes[0, test] = replace(pipeline, **broken).votes(samples, test)
        return votes


def _swapped(trial: Trial) -> np.ndarray:
    votes = trial.votes()
    first, second = trial.rng.choice(np.unique(trial.validation.labels), 2, replace=False)
    return np.select([votes == first, votes == second], [second, first], votes)


def _shuffled(trial: Trial) -> np.ndarray:
    return replace(trial.validation, labels=trial.rng.permutation(trial.validation.labels)).outer(Variant())


def _constant(trial: Trial) -> np.ndarray:
    return np.where(trial.votes() == ABSENT, ABSENT, trial.rng.choice(trial.validation.labels))


def _permuted(trial: Trial) -> np.ndarray:
    samples = trial.validation.samples
    order = trial.rng.permutation(samples.whole.shape[-1])
    return trial.votes(replace(samples, whole=samples.whole[..., order], blocks=samples.blocks[..., order]))


def _foreign_blocks(trial: Trial) -> np.ndarray:
    samples = trial.validation.samples
    return trial.votes(replace(samples, blocks=trial.rng.permutation(samples.blocks)))


FAULTS: dict[str, Callable[[Trial], np.ndarray]] = {
    "none": Trial.votes,
    "labels swapped": _swapped,
    "labels shuffled": _shuffled,
    "constant output": _constant,
    "features permuted": _permuted,
    "scaler skipped": lambda trial: trial.votes(mean=0, spread=1),
    "wrong intensity range": lambda trial: trial.votes(trial.dim),
    "blocks from another image": _foreign_blocks,
}


@dataclass(frozen=True)
class FaultStudy:
    verifier: Verifier
    min_auc: float

    def run(self, classifier: Any, samples: Samples, dim: Samples, trials: list[Folds]) -> pd.DataFrame:
        """A row per fault: its loss of accuracy, and the share of trials in which each method flags it."""
        rng = np.random.default_rng(self.verifier.seed)
        rows = []
        for folds in trials:
            validation = CrossValidation(classifier, samples, self.verifier.truth.labels, folds)
            fitted = [(validation.fit(Variant(), split.train), split.test) for split in folds.splits()]
            trial = Trial(validation, dim, fitted, rng)
            rows += [{"fault": name, **self._examine(fault(trial), rng)} for name, fault in FAULTS.items()]
        table = pd.DataFrame(rows).groupby("fault", sort=False).mean()
        table.insert(1, "loss", table.loc["none", "accuracy"] - table["accuracy"])
        return table.assign(trials=len(trials)).reset_index()

    def _examine(self, votes: np.ndarray, rng: np.random.Generator) -> dict[str, Any]:
        verdicts, _ = self.verifier.judge(votes)
        failed = not all(passes(row["relation"], row["verdict"]) for row in verdicts)
        weak = any(row["effect"] < self.min_auc for row in verdicts if row["relation"] in RANKED)
        return {
            "accuracy": accuracy(votes[..., 0], self.verifier.truth)["accuracy"],
            "flagged_by_verdict": failed,
            "flagged_by_check": failed or weak,
            "flagged_by_paper": not all(self._paper_accepts(votes, rng)),
        }

    def _paper_accepts(self, votes: np.ndarray, rng: np.random.Generator) -> Iterator[bool]:
        """As in the paper, a class passes when the median p-value of each of the four tests is small."""
        for label in judged_classes(votes, self.verifier.truth):
            support = Support.of(votes, self.verifier.truth, label, self.verifier.blocks)
            groups = draw_groups(
                support.rho(self.verifier.blocks, self.verifier.weights),
                support.member,
                self.verifier.groups,
                rng,
            )
            yield bool((p_values(groups).fillna(1).median() <= self.verifier.alpha).all())
