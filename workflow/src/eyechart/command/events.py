"""Following a run by the records of our Snakemake logger."""

import json
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from eyechart.flow.progress import Steps


class FailedJob(NamedTuple):
    rule: str
    logs: list[str]  # The rule's own, and then any that the cluster keeps.


@dataclass
class Course:
    """How a run went."""

    jobs: int = 0
    rules: set[str] = field(default_factory=set)  # The rules of the jobs that have started.
    failed: list[FailedJob] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # Snakemake's own.


class Bars:
    """A bar for the jobs, and one for each that counts its steps. Off a terminal, a line for each tenth."""

    def __init__(self, show: bool):
        console = Console(stderr=True)
        columns = TimeElapsedColumn(), BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
        self.display = Progress(
            *columns, console=console, transient=True, disable=not (show and console.is_terminal)
        )
        self._in_lines = show and not console.is_terminal
        self._tasks: dict[str, TaskID] = {}
        self._tenths: Counter[str] = Counter()

    def update(self, what: str, done: int, total: int, now: str = "") -> None:
        if what not in self._tasks:
            self._tasks[what] = self.display.add_task(what)
        self.display.update(self._tasks[what], completed=done, total=total, description=what + now)
        if self._in_lines and self._tenths[what] < (tenths := 10 * done // total):
            self._tenths[what] = tenths
            print(f"{done} of {total} {what} done", file=sys.stderr, flush=True)


def follow(lines: Iterable[str], folder: Path, show: bool) -> Course:
    """`folder` is the one that Snakemake works in."""
    course, bars, done, logs = Course(), Bars(show), 0, dict[str, Path]()
    with bars.display, _every_second(lambda: _show_steps(bars, dict(logs))):
        for line in lines:
            match json.loads(line) if line.endswith("\n") else None:  # A kill may cut the last one short.
                case {"event": "run_info", "stats": {"total": total}}:
                    course.jobs = total
                case {"event": "job_info", "rule_name": rule, "log": [log, *_]}:
                    logs[rule] = folder / log
                    course.rules.add(rule)
                    bars.update("jobs", done, max(course.jobs, 1), f", now {rule}")
                case {"event": "progress", "done": done, "total": total}:
                    bars.update("jobs", done, total)
                case {"event": "job_error", "rule_name": rule, "log": own}:
                    course.failed.append(FailedJob(rule, own))
                case {"event": "error", "msg": message}:
                    course.errors.append(message)
    return course


def _show_steps(bars: Bars, logs: Mapping[str, Path]) -> None:
    for rule, log in logs.items():
        if steps := Steps.of(log):
            bars.update(f"steps of {rule}", *steps)


@contextmanager
def _every_second(action: Callable[[], None]) -> Iterator[None]:
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(1):
            action()

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
