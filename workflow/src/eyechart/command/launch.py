"""This carries out a run, from its config through Snakemake to the answers and an exit status."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from eyechart.command.disk import disk_bytes, require_room
from eyechart.command.events import Course
from eyechart.command.folder import locked
from eyechart.command.messages import announce, conclude, explain_failure
from eyechart.command.status import BAD_INPUT, CHECK_FAILED, DONE, JOB_FAILED
from eyechart.command.supervise import supervise
from eyechart.core.home import ROOT
from eyechart.errors import InputError, UnsteadyModel
from eyechart.evaluate.checkable import uncheckable
from eyechart.flow.earlier import write_stopped
from eyechart.flow.plan import Plan
from eyechart.io.store import write_text
from eyechart.report.brief import unsteady
from eyechart.run.resolve import resolve
from eyechart.settings.files import Layer

_QUESTIONS = re.compile(
    r"-[a-z]*n[a-z]*|--(dry-?run|dag|\w+graph|(detailed-)?summary|lint|list[\w-]*|report)(=.*)?"
)


@dataclass(frozen=True)
class Launch:
    config: Layer
    origin: str  # The source of the config, for messages.
    out: Path
    cores: int | None = None
    options: Sequence[str] = ()  # These go to Snakemake, and may stop a run short of its report.
    check: bool = False
    slurm: bool = False

    @cached_property
    def plans(self) -> list[Plan]:
        results, datasets = resolve(self.config, self.origin)
        return [Plan(results, settings) for settings in datasets]

    def run(self) -> int:
        if self.check:
            self._prepare_check()
        with locked(self.out) as lock:
            sizes = list(map(disk_bytes, self.plans))
            if not only_looks(self.options):
                require_room(self.plans, sum(sizes), self.out)
            announce(self.plans, sizes)
            status, course = self._snakemake(lock)
            if status:
                return self._fail(status, course)
            summaries = [folder / "summary.json" for folder in self._folders]
            if only_looks(self.options) or not all(map(Path.exists, summaries)):
                if self.check:
                    raise InputError("--check needs a whole run, but Snakemake's options cut it short")
                return DONE
            return self._conclude(course)

    def _prepare_check(self) -> None:
        for plan in self.plans:
            _require_checkable(list(uncheckable(plan.settings, plan.labelled, bool(plan.models.baseline))))
        if only_looks(self.options):
            raise InputError("--check needs a real run, not a dry one")

    def _snakemake(self, lock: int) -> tuple[int, Course]:
        write_text(self._state_file("yaml"), yaml.safe_dump(self.config))
        profile = ["--profile", str(ROOT / "workflow/profiles/slurm")]
        arguments = [
            *("--snakefile", str(ROOT / "Snakefile"), "--directory", str(self.out.absolute())),
            *("--configfile", str(self._state_file("yaml")), "--scheduler", "greedy"),
            *(profile if self.slurm else ["--cores", str(self.cores or "all")]),
            *("--nolock", "--rerun-incomplete"),  # Our own lock tells a live run from a killed one.
            *("--workflow-profile", "none"),  # Snakemake would take any folder named `default` for one.
            *self.options,
        ]
        return supervise(arguments, lock, self._state_file("log"), verbatim=bool(self.options))

    def _fail(self, status: int, course: Course) -> int:
        try:
            explain_failure(course, self.out, self._state_file("log"))
        except UnsteadyModel as error:
            logs = [Path(job.logs[0]) for job in course.failed]
            for plan, folder in zip(self.plans, self._folders, strict=True):
                if any(log.is_relative_to(plan.folder / "logs") for log in logs):
                    write_stopped(folder, unsteady(plan.name, error))
                    conclude(folder / "summary.json")
            return CHECK_FAILED
        return BAD_INPUT if status == BAD_INPUT else JOB_FAILED

    def _conclude(self, course: Course) -> int:
        if course.rules <= {"publish"}:
            print("Nothing to be done but the report: the tables are up to date.", file=sys.stderr)
        checks = [conclude(folder / "summary.json") for folder in self._folders]
        if not self.check:
            return DONE
        _require_checkable([error for each in checks for error in each.errors])
        return DONE if all(each.passed for each in checks) else CHECK_FAILED

    @property
    def _folders(self) -> list[Path]:
        return [self.out / plan.folder for plan in self.plans]

    def _state_file(self, suffix: str) -> Path:
        return self.out.absolute() / ".snakemake" / f"eyechart.{suffix}"


def only_looks(options: Sequence[str]) -> bool:
    """Tell whether Snakemake's options only ask about the workflow, and start no job."""
    return any(map(_QUESTIONS.fullmatch, options))


def _require_checkable(errors: Sequence[str]) -> None:
    if errors:
        raise InputError(f"--check cannot be evaluated: {'; '.join(errors)}")
