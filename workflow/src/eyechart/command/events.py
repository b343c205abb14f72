"""Following a run by the records of our Snakemake logger."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn


class FailedJob(NamedTuple):
    rule: str
    logs: list[str]  # The rule's own, and then any that the cluster keeps.


@dataclass
class Course:
    """How a run went."""

    jobs: int = 0
    failed: list[FailedJob] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Snakemake's own.


def follow(lines: Iterable[str], show: bool) -> Course:
    """Show a bar on a terminal, and elsewhere a line for each tenth of the jobs."""
    console, course, tenths = Console(stderr=True), Course(), 0
    columns = (
        TimeElapsedColumn(),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("jobs, now {task.description}"),
    )
    with Progress(
        *columns, console=console, transient=True, disable=not (show and console.is_terminal)
    ) as progress:
        task = progress.add_task("planning", total=None)
        for line in lines:
            match json.loads(line) if line.endswith("\n") else None:  # A kill may cut the last one short.
                case {"event": "run_info", "stats": {"total": total}}:
                    course.jobs = total
                    progress.update(task, total=total)
                case {"event": "job_info", "rule_name": rule}:
                    progress.update(task, description=rule)
                case {"event": "progress", "done": done, "total": total}:
                    progress.update(task, completed=done)
                    if show and not console.is_terminal and tenths < (tenths := 10 * done // total):
                        print(f"{done} of {total} jobs done", file=sys.stderr, flush=True)
                case {"event": "job_error", "rule_name": rule, "log": logs}:
                    course.failed.append(FailedJob(rule, logs))
                case {"event": "error", "msg": message}:
                    course.errors.append(message)
    return course
