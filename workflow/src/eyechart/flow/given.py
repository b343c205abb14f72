"""The values that the plan has worked out for a job, besides its settings."""

from typing import Any

from pydantic import Field

from eyechart.classify import Pair
from eyechart.degrade.framing import Frame
from eyechart.settings.values import Section
from eyechart.subjects.model_list import ListedModel


class Given(Section):
    """A rule passes some of these. It is an error for its script to read any other."""

    frame: Frame | None = None  # The frame of the pipelines.
    shards: int = 1
    pairs: list[Pair] = Field(default_factory=list)
    compared: bool = False  # Whether the job's pipeline is in the tables, and not only a candidate to ship.
    measures: dict[str, str | None] = Field(default_factory=dict)  # The degradation measure of each mode.
    models: list[ListedModel] = Field(default_factory=list)
    asked: list[str] = Field(default_factory=list)  # The modes in which the models are asked.
    screen: bool = False  # Whether the job screens the models first.
    fitting: bool = False  # Whether a sample must hold every class, to train on.
    least_defects: int = 0
    local_features: list[str] = Field(default_factory=list)
    needed_folds: int | None = None
    traits: list[str] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    skipped: dict[str, int] = Field(default_factory=dict)
    fingerprints: Any = None  # No script reads these. They make the job run again when users' files change.
