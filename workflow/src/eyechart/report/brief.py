"""The outcome, the answers and the next steps, which every form of the report opens with."""

from dataclasses import dataclass

from eyechart.analysis.outcome import Case, Outcome
from eyechart.analysis.results import Results
from eyechart.errors import UnsteadyModel
from eyechart.report.answers import answers
from eyechart.report.commands import START
from eyechart.report.steps import next_steps

MARKS = {True: "ok    ", False: "FAILED"}


@dataclass(frozen=True)
class Brief:
    dataset: str
    check: Outcome
    answers: dict[str, list[str]]  # The sentences that answer each question.
    next_steps: list[str]

    @classmethod
    def of(cls, results: Results) -> "Brief":
        return cls(results.settings.name, results.check, answers(results), next_steps(results))

    def __str__(self) -> str:
        """Return the text for the terminal."""
        check = self.check
        demands = [f"{MARKS[case.passed]} {case.text}" for case in check.demands if case.passed is not None]
        parts = {
            f"{check}: {'; '.join(check.errors)}." if check.errors else f"{check}.": check.coverage,
            **self.answers,
            **({"The demands of the check:": demands} if demands else {}),
            "What to do next:": [
                step.replace(START, START.replace("\n", "\n    ")) for step in self.next_steps
            ],
        }
        return "\n".join("\n  ".join([heading, *sentences]) for heading, sentences in parts.items())


def unfinished(dataset: str) -> Brief:
    cause = (
        "the last run in this folder has not reached its report. It failed, was stopped, or is still going"
    )
    step = "Read what the run printed, and run it again. The results before it are in earlier/."
    return _stopped(dataset, "the run reaches its report", cause, step)


def unsteady(dataset: str, error: UnsteadyModel) -> Brief:
    step = (
        "Put the model into evaluation mode, and run again. If its answers are meant to vary, set "
        "model.probe to false."
    )
    return _stopped(dataset, "one image gets one answer", str(error), step)


def _stopped(dataset: str, demand: str, cause: str, step: str) -> Brief:
    """A run that stopped short of its tables has one failed demand, and no figures."""
    case = Case(demand, "true", "false", None, False, model="eyechart", text=cause)
    return Brief(dataset, Outcome.of([case], [], ["Nothing else was tried."]), {}, [step])
