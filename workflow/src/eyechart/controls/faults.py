"""This seeds faults into a working pipeline, to see which of them verification finds.

Each fault goes into the recommended feature and classifier, on clean images. It meets the verdict, the check,
and the check with the sound pipeline as its baseline. The paper's tests count as flagging it when the median
p-value of any of the four is above alpha for some class.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.classify.crossval import CrossValidation, out_of_fold
from eyechart.classify.pipeline import Pipeline
from eyechart.classify.variant import PLAIN
from eyechart.core.blocks import Blocks
from eyechart.core.folds import make_folds, sides_of, subsample_sides
from eyechart.core.predictions import AS_GIVEN, CLEAN, Predictions
from eyechart.core.samples import Samples
from eyechart.core.tables import Row, keyed
from eyechart.core.truth import Truth
from eyechart.degrade.table import DEGRADATIONS
from eyechart.evaluate.breaks import class_levels, subject_levels
from eyechart.evaluate.check import demands
from eyechart.evaluate.differences import difference_tables
from eyechart.evaluate.verdict import RANKED, judge
from eyechart.features.extractor import Extractor
from eyechart.features.series import Describe
from eyechart.papers.metamorphic import study_one
from eyechart.settings.sections import Settings


def fault_table(
    pair: Pair, original: Callable[[int], np.ndarray], manifest: pd.DataFrame, settings: Settings
) -> pd.DataFrame:
    """Seed each fault into the pair's pipeline, on a sample of the clean pictures."""
    truth, sides = Truth.of(manifest, settings.positive), sides_of(manifest)
    rows = subsample_sides(truth.labels, sides, settings.faults.images, 2 * settings.folds, settings.seed)
    extractor = Extractor(pair.feature, settings.custom.own_features)
    samples = _sound_and_dim(map(original, rows), extractor, settings.block_layout)
    study = FaultStudy(truth.take(rows), sides[rows], settings)
    return study.run(configured_classifier(pair.classifier, settings, truth), *samples)


def _sound_and_dim(
    images: Iterable[np.ndarray], describe: Describe, blocks: Blocks
) -> tuple[Samples, Samples]:
    """Describe the pictures as they are, and as 12-bit data looks when it is read as 16-bit."""
    views = [describe(np.stack([image, image >> 4]), blocks.boxes(*image.shape[:2])) for image in images]
    sound, dim = np.stack(views, axis=1)
    return Samples.of_views(sound), Samples.of_views(dim)


@dataclass(frozen=True)
class Trial:
    """A cross-validated pipeline that works, and the means to break it."""

    validation: CrossValidation
    dim: Samples  # The images in the wrong range.
    fitted: list[tuple[Pipeline, np.ndarray]]  # Each fold's pipeline and test images.
    rng: np.random.Generator

    def predict(self, samples: Samples | None = None, **broken: Any) -> Predictions:
        samples, truth = samples or self.validation.samples, self.validation.truth
        predictions = out_of_fold(self.validation.folds, samples.views, truth)
        for pipeline, test in self.fitted:
            predictions.put(replace(pipeline, **broken).predict(samples, test, truth.classes), images=test)
        return predictions


def _swapped(trial: Trial) -> Predictions:
    truth = trial.validation.truth
    pair, places = trial.rng.choice(np.unique(truth.labels), 2, replace=False), np.arange(len(truth.classes))
    places[pair] = pair[::-1]
    return trial.predict().relabelled(places)


def _shuffled(trial: Trial) -> Predictions:
    truth = trial.validation.truth
    return replace(trial.validation, truth=replace(truth, labels=trial.rng.permutation(truth.labels))).outer()


def _constant(trial: Trial) -> Predictions:
    truth = trial.validation.truth
    return trial.predict().relabelled(np.full(len(truth.classes), trial.rng.choice(truth.labels)))


def _permuted(trial: Trial) -> Predictions:
    samples = trial.validation.samples
    order = trial.rng.permutation(samples.whole.shape[-1])
    return trial.predict(replace(samples, whole=samples.whole[..., order], blocks=samples.blocks[..., order]))


def _foreign_blocks(trial: Trial) -> Predictions:
    samples = trial.validation.samples
    return trial.predict(replace(samples, blocks=trial.rng.permutation(samples.blocks)))


FAULTS: dict[str, Callable[[Trial], Predictions]] = {
    "none": Trial.predict,
    "labels swapped": _swapped,
    "labels shuffled": _shuffled,
    "constant output": _constant,
    "features permuted": _permuted,
    "scaler skipped": lambda trial: trial.predict(mean=0, spread=1),
    "wrong intensity range": lambda trial: trial.predict(trial.dim),
    "blocks from another image": _foreign_blocks,
}


@dataclass(frozen=True)
class FaultStudy:
    truth: Truth
    sides: np.ndarray
    settings: Settings

    def run(self, classifier: Any, samples: Samples, dim: Samples) -> pd.DataFrame:
        """Tabulate each fault's loss of accuracy, and the share of trials in which each method flags it."""
        settings, rows = self.settings, []
        rng = np.random.default_rng(settings.seed)
        for number in range(settings.faults.trials):
            seed = settings.seed + number
            folds = make_folds(self.truth, self.sides, folds=settings.folds, repeats=1, seed=seed)
            validation = CrossValidation(classifier, samples, self.truth, folds)
            fitted = [(validation.fit(PLAIN, split.train), split.test) for split in folds.splits()]
            trial = Trial(validation, dim, fitted, rng)
            sound = trial.predict()
            for name, fault in FAULTS.items():
                rows.append({"fault": name, **self._examine(fault(trial), sound, rng)})
        table = pd.DataFrame(rows).groupby("fault", sort=False).mean()
        table.insert(1, "loss", table.loc["none", "balanced_accuracy"] - table["balanced_accuracy"])
        return table.assign(trials=settings.faults.trials).reset_index()

    def _examine(self, faulty: Predictions, sound: Predictions, rng: np.random.Generator) -> Row:
        """The check is the real one, with the demands that clean images can answer."""
        truth, settings = self.truth, self._on_clean_images
        verdicts, _ = judge(faulty, truth, settings.block_layout, settings.verify.alpha)
        rows = {
            "model_levels": subject_levels(faulty, truth, DEGRADATIONS[CLEAN]),
            "model_class_levels": class_levels(faulty.labels, truth),
            "model_verification": verdicts,
        }
        tables, names = keyed(rows, mode=CLEAN, training=AS_GIVEN), np.arange(len(truth.labels))
        differences = difference_tables({CLEAN: faulty}, {CLEAN: sound}, truth, names, settings)
        ranked = [row["verdict"] for row in verdicts if row["relation"] in RANKED]
        return {
            **tables["model_levels"][["accuracy", "balanced_accuracy"]].iloc[0],
            "flagged_by_verdict": any(verdict != "holds" for verdict in ranked),
            "flagged_by_check": not all(each.passed for each in demands(tables, settings)),
            "flagged_by_baseline": not all(each.passed for each in demands(differences, settings)),
            "flagged_by_paper": study_one.flags(faulty, truth, settings, rng),
        }

    @cached_property
    def _on_clean_images(self) -> Settings:
        floors = [floor for floor in self.settings.check.floors if floor.mode == CLEAN]
        check = self.settings.check.model_copy(update={"floors": floors})
        return self.settings.model_copy(update={"modes": [CLEAN], "check": check})
