"""This follows a run through the records of our Snakemake logger."""

import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from eyechart.command.forecast import Forecast
from eyechart.flow.progress import Steps

WARM_UP = 30  # The first seconds of a run are mostly loading, and say little of its pace.
LONG = 120  # A wait of this many seconds is announced.


class FailedJob(NamedTuple):
    rule: str
    logs: list[str]  # The rule's log, and then any that the cluster keeps.


@dataclass
class Course:
    """A record of how a run went."""

    jobs: int = 0
    rules: set[str] = field(default_factory=set)  # The rules of the jobs that have started.
    failed: list[FailedJob] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # The errors of Snakemake itself.


class Bars:
    """One bar shows the jobs, and one shows each job that counts its steps.

    Without a terminal, a line is printed for each tenth of the work instead.
    """

    def __init__(self, show: bool):
        console = Console(stderr=True)
        columns = TimeElapsedColumn(), BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
        self.display = Progress(
            *columns, console=console, transient=True, disable=not (show and console.is_terminal)
        )
        self._show, self._in_lines = show, show and not console.is_terminal
        self._tasks: dict[str, TaskID] = {}
        self._tenths: Counter[str] = Counter()

    def say(self, sentence: str) -> None:
        if self._show:
            self.display.console.print(sentence, highlight=False)

    def update(self, what: str, done: int, total: int, now: str = "") -> None:
        if what not in self._tasks:
            self._tasks[what] = self.display.add_task(what)
        self.display.update(self._tasks[what], completed=done, total=total, description=what + now)
        if self._in_lines and self._tenths[what] < (tenths := 10 * done // total):
            self._tenths[what] = tenths
            print(f"{done} of {total} {what} done", file=sys.stderr, flush=True)


def follow(lines: Iterable[str], folder: Path, show: bool) -> Course:
    """`folder` is the one that Snakemake works in."""
    course, watch, done = Course(), _Watch(Bars(show)), 0
    with watch.bars.display, _every_second(watch.look):
        for line in lines:
            with watch.lock:
                match json.loads(line) if line.endswith("\n") else None:  # A kill may cut the last one short.
                    case {"event": "run_info", "stats": {"total": total, **by_rule}}:
                        course.jobs, watch.forecast.planned = total, cast(dict[str, int], by_rule)
                    case {"event": "job_info", "jobid": job, "rule_name": rule, "log": [log, *_]}:
                        watch.logs[job] = rule, folder / log
                        watch.forecast.started(job, rule, time.monotonic())
                        course.rules.add(rule)
                        watch.bars.update("jobs", done, max(course.jobs, 1), f", now {rule}")
                    case {"event": "job_finished", "job_id": job}:
                        watch.logs.pop(job, None)
                        watch.forecast.finished(job, time.monotonic())
                    case {"event": "progress", "done": done, "total": total}:
                        watch.bars.update("jobs", done, total)
                    case {"event": "job_error", "rule_name": rule, "log": logs}:
                        course.failed.append(FailedJob(rule, logs))
                    case {"event": "error", "msg": message}:
                        course.errors.append(message)
    return course


class _Watch:
    """This shows the steps of the running jobs, and the time that is left."""

    def __init__(self, bars: Bars):
        self.bars, self.forecast, self.lock = bars, Forecast(), threading.Lock()
        self.logs: dict[int, tuple[str, Path]] = {}  # The rule and the log of each running job.
        self._next_forecast = time.monotonic() + WARM_UP

    def look(self) -> None:
        with self.lock:
            now, shares = time.monotonic(), {}
            for job, (rule, log) in self.logs.items():
                if steps := Steps.of(log):
                    self.bars.update(f"steps of {rule}", *steps)
                    shares[job] = steps.done / steps.total
            if now > self._next_forecast and (wait := self.forecast.remaining(shares, now)) >= LONG:
                self.bars.say(f"At this pace, expect at least {wait / 60:.0f} more minutes.")
                self._next_forecast = now + wait / 2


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
