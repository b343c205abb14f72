"""The summary of a run that stopped short of its tables. It holds one failed demand, and no figures."""

from typing import Any

from eyechart.errors import UnsteadyModel


def unfinished(dataset: str) -> dict[str, Any]:
    return _failed(
        dataset,
        "the run reaches its report",
        "the last run in this folder has not reached its report. It failed, was stopped, or is still going",
        "Read what the run printed, and run it again. The results before it are in earlier/.",
    )


def unsteady(dataset: str, error: UnsteadyModel) -> dict[str, Any]:
    return _failed(
        dataset,
        "one image gets one answer",
        str(error),
        "Put the model into evaluation mode, and run again. If its answers are meant to vary, set "
        "model.probe to false.",
    )


def _failed(dataset: str, name: str, cause: str, step: str) -> dict[str, Any]:
    demand = {"model": "eyechart", "demand": name, "passed": False, "text": cause}
    check = {"passed": False, "failures": [cause], "errors": [], "demands": [demand]}
    return {
        "dataset": dataset,
        "stopped": True,
        "check": check | {"coverage": ["Nothing else was tried."]},
        "answers": {},
        "next_steps": [step],
    }
