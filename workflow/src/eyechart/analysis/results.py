"""Results hold everything that a report tells, in typed form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eyechart.analysis.coverage import coverage
from eyechart.analysis.findings import Findings
from eyechart.analysis.outcome import Case, Outcome
from eyechart.analysis.repair_demands import repair_demands
from eyechart.classify import Pair
from eyechart.classify.variant import Variant
from eyechart.core.intervals import rate
from eyechart.core.predictions import UNADAPTED
from eyechart.core.tables import Row, Tables, records
from eyechart.data.facts import Facts
from eyechart.degrade.framing import Frame
from eyechart.degrade.imagenet_c import FRAME
from eyechart.degrade.ladder import Ladder
from eyechart.degrade.modes import corruptions_of, degradation_of
from eyechart.evaluate.check import Demand
from eyechart.evaluate.checkable import uncheckable
from eyechart.evaluate.defects import FOUND
from eyechart.evaluate.differences import won_back
from eyechart.field.reading import Reading
from eyechart.rectify.rule import Rule
from eyechart.repair.description import RepairDescription
from eyechart.settings.sections import Dataset
from eyechart.subjects.card import Card


@dataclass(frozen=True)
class Local:
    """What a local model has learnt from."""

    good: str  # The class that it takes for the one without defects.
    teacher: str  # This is `masks`, `labels` or `good parts`.
    is_calibrated: bool  # It is not if there were too few defects.


@dataclass(frozen=True)
class Recommendation:
    """The model that was chosen, and how the way of choosing it scored on the outer folds."""

    feature: str
    classifier: str
    adaptation: Variant | None
    rectifier: Rule | None
    backbone: bool
    scores: dict[str, dict[str, float]]  # The scores of each mode.
    best_pipeline: Pair | None  # The papers' experiments use this, also where a local model is shipped.
    frame: Frame
    local: Local | None
    local_folds: int  # The number of the outer folds that chose a local model.
    folds: int
    not_exported: str | None  # Why there is no model.onnx.

    @property
    def pair(self) -> Pair:
        assert self.best_pipeline
        return self.best_pipeline


@dataclass(frozen=True)
class Results:
    settings: Dataset
    facts: Facts
    tables: Tables  # The tables have their public names.
    cards: Sequence[Card]
    recommendation: Recommendation | None = None
    repair: RepairDescription | None = None
    field: Reading | None = None

    @cached_property
    def subjects(self) -> list[Findings]:
        """The subjects that the report is about, with any baseline."""
        return [Findings.of(card, self.tables, self.settings) for card in self.cards if card.reported]

    @property
    def tested(self) -> list[Findings]:
        return [each for each in self.subjects if not each.card.baseline]

    @property
    def baseline(self) -> Findings | None:
        return next((each for each in self.subjects if each.card.baseline), None)

    @property
    def first(self) -> Findings:
        """The subject that is shown wherever there is room for only one."""
        return self.tested[0]

    @property
    def won_back(self) -> dict[str, Row]:
        return won_back(self.tables["model_difference_levels"])

    @property
    def has_simpler(self) -> bool:
        """Whether the shipped model was also scored with simpler training, which a local one is not."""
        return any(row["training"] == UNADAPTED for row in self.rows("model_scores"))

    @cached_property
    def peak_on_defect(self) -> Row | None:
        """How often the shipped model's peak is on or beside the mask, among the defects that it finds."""
        rows = [
            row for row in self.rows("locations") if row["outcome"] == FOUND and row["on_defect"] is not None
        ]
        hits, sources = (np.array([row[key] for row in rows]) for key in ("on_defect", "source"))
        return {"images": len(rows), **rate("share", hits, sources)} if rows else None

    @cached_property
    def repair_demands(self) -> list[Demand]:
        return list(repair_demands(self.repair, self.first)) if self.repair else []

    @cached_property
    def check(self) -> Outcome:
        prefix = "[{}] " if len(self.subjects) > 1 else ""
        cases = [
            Case(**vars(demand), model=each.card.name, text=prefix.format(each.card.name) + str(demand))
            for each in self.subjects
            for demand in [*each.demands, *(self.repair_demands if each is self.first else ())]
        ]
        errors = list(uncheckable(self.settings, bool(self.facts.classes), bool(self.baseline)))
        covered = coverage(self.settings, self.facts, self.first.classes, bool(self.first.differences))
        return Outcome.of(cases, errors, covered)

    def rows(self, table: str) -> list[Row]:
        return records(self.tables.get(table))

    @property
    def notes(self) -> Iterator[str]:
        """The notes that a reader needs on the images, and on the pictures that were made of them."""
        facts, settings = self.facts, self.settings
        if settings.generate:
            yield f"These {settings.generate.kind} are generated, not real images."
        yield from facts.notes
        if facts.skipped:
            yield f"Skipped: {', '.join(f'{kind} ({count})' for kind, count in facts.skipped.items())}."
        frames = {card.frame for card in self.cards if not card.is_pipeline}
        if len(frames) > 1:
            yield "The models differ in their preprocessing, so each has its own size and framing."
        if any(frame.framing == "crop" and facts.smallest_side < max(frame.shape) for frame in frames):
            yield "Images that are too small for the crop are enlarged to fill it."
        if corruptions_of(settings) and (frames != {FRAME}):
            yield "The images are not framed as ImageNet-C's are, so corruption errors are not comparable."
        if (choice := self.recommendation) and choice.local_folds != choice.folds * bool(choice.local):
            yield (
                f"{choice.local_folds} of {choice.folds} folds chose a local model. The figures are for this "
                "way of choosing, and each fold's levels are in the pixels that its own model sees."
            )
        for frame in {card.frame for card in self.cards if card.is_pipeline}:
            for mode in settings.modes:
                ladder = Ladder(degradation_of(mode, settings), frame).fitted(facts.smallest_side)
                if ladder.frame != frame:
                    yield f"To fit the smallest image, the pictures for {mode} are {ladder.frame}."
                if (most := ladder.most_shrink) < float("inf"):
                    yield f"To fit the smallest image, shrinking in {mode} stops at {most:.2f}x."
