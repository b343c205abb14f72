"""Carrying out a run: from its config, through Snakemake, to the answers and an exit status."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from eyechart.command.events import Course
from eyechart.command.folder import locked
from eyechart.command.forecast import require_room
from eyechart.command.messages import announce, conclude, explain_failure
from eyechart.command.status import BAD_INPUT, CHECK_FAILED, DONE, JOB_FAILED
from eyechart.command.supervise import supervise
from eyechart.config.files import Layer
from eyechart.config.layers import resolve
from eyechart.core.home import ROOT
from eyechart.errors import InputError
from eyechart.evaluate.checkable import uncheckable
from eyechart.flow.earlier import put_away_older, set_reports_aside
from eyechart.flow.plan import Plan
from eyechart.store import write_text

DRY_RUN = re.compile(r"-[a-z]*n[a-z]*|--dry-?run")


@dataclass(frozen=True)
class Launch:
    config: Layer
    origin: str  # Of the config, for messages.
    out: Path
    cores: int | None = None
    options: Sequence[str] = ()  # Snakemake's own. They may stop a run short of its report.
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
            if not self._dry:
                require_room(self.plans, self.out)
            announce(self.plans, self.cores or os.cpu_count() or 1)
            if self.check and self.options:  # A check must never read an old summary.
                for folder in self._folders:
                    set_reports_aside(folder)
            before = self._stamps()
            status, course = self._snakemake(lock)
            if status:
                return self._fail(status, course)
            if self.options and any(
                new in (None, old) for new, old in zip(self._stamps(), before, strict=True)
            ):
                if self.check:
                    raise InputError("--check needs a whole run, but Snakemake's options cut it short")
                return DONE
            return self._conclude(course)

    def _prepare_check(self) -> None:
        for plan in self.plans:
            _require_checkable(list(uncheckable(plan.settings, plan.labelled, bool(plan.roster.baseline))))
        if self._dry:
            raise InputError("--check needs a real run, not a dry one")

    def _snakemake(self, lock: int) -> tuple[int, Course]:
        write_text(self._own("yaml"), yaml.safe_dump(self.config))
        profile = ["--profile", str(ROOT / "workflow/profiles/slurm")]
        arguments = [
            *("--snakefile", str(ROOT / "Snakefile"), "--directory", str(self.out.absolute())),
            *("--configfile", str(self._own("yaml")), "--scheduler", "greedy"),
            *(profile if self.slurm else ["--cores", str(self.cores or "all")]),
            *("--nolock", "--rerun-incomplete"),  # Our own lock tells a live run from a killed one.
            *self.options,
        ]
        return supervise(arguments, lock, self._own("log"), verbatim=bool(self.options))

    def _fail(self, status: int, course: Course) -> int:
        for folder in () if self._dry else self._folders:
            set_reports_aside(folder)
            put_away_older(folder, self._own("yaml").stat().st_mtime)
        explain_failure(course, self.out, self._own("log"))
        return BAD_INPUT if status == BAD_INPUT else JOB_FAILED

    def _conclude(self, course: Course) -> int:
        if not course.jobs:
            print("Nothing to be done: the results are up to date.", file=sys.stderr)
        checks = [conclude(folder / "summary.json") for folder in self._folders]
        if not self.check:
            return DONE
        _require_checkable([error for each in checks for error in each["errors"]])
        return DONE if all(each["passed"] for each in checks) else CHECK_FAILED

    @property
    def _dry(self) -> bool:
        return any(map(DRY_RUN.fullmatch, self.options))

    @property
    def _folders(self) -> list[Path]:
        return [self.out / plan.folder for plan in self.plans]

    def _own(self, suffix: str) -> Path:
        return self.out.absolute() / ".snakemake" / f"eyechart.{suffix}"

    def _stamps(self) -> list[int | None]:
        summaries = [folder / "summary.json" for folder in self._folders]
        return [file.stat().st_mtime_ns if file.exists() else None for file in summaries]


def _require_checkable(errors: Sequence[str]) -> None:
    if errors:
        raise InputError(f"--check cannot be evaluated: {'; '.join(errors)}")
