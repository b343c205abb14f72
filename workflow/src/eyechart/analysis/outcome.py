"""The outcome of the check, over all the subjects of a run."""

from collections.abc import Sequence
from dataclasses import dataclass

from eyechart.evaluate.check import Demand


@dataclass(frozen=True, kw_only=True)
class Case(Demand):
    """One demand of one subject."""

    model: str
    text: str


@dataclass(frozen=True)
class Outcome:
    passed: bool
    failures: list[str]
    errors: list[str]  # The reasons why the check cannot be evaluated.
    demands: list[Case]
    coverage: list[str]  # Sentences on what a pass covers, and on what was not tried.

    @classmethod
    def of(cls, cases: Sequence[Case], errors: Sequence[str], coverage: list[str]) -> "Outcome":
        errors = errors or [case.text for case in cases if case.passed is None]
        errors = errors or ([] if cases else ["every demand is switched off"])
        failures = [case.text for case in cases if case.passed is False]
        return cls(not failures and not errors, failures, list(errors), list(cases), coverage)

    def __str__(self) -> str:
        return "Check not possible" if self.errors else "Check passed" if self.passed else "Check failed"
