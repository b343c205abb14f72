"""Running Snakemake: its progress on the terminal, and no job that outlives the command."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

# Leads the jobs' process group, and ends it when its input closes, as happens even on a kill -9.
_WATCHER = ["sh", "-c", "trap '' INT; read _; kill -9 0"]
_TOTAL = re.compile(r"total +(\d+)$")
_DONE = re.compile(r"(\d+) of (\d+) steps")
_STARTED = re.compile(r"(?:local)?rule (\S+):$")


def supervise(
    command: Sequence[str], environment: Mapping[str, str], lock: int, log: Path, verbatim: bool
) -> int:
    """Run the command to its end, with its output in `log`, and return its status."""
    with (
        subprocess.Popen(_WATCHER, stdin=subprocess.PIPE, process_group=0, pass_fds=[lock]) as watcher,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=None if verbatim else subprocess.PIPE,
            stderr=None if verbatim else subprocess.STDOUT,
            env=os.environ | dict(environment),
            process_group=watcher.pid,
            errors="replace",
        ) as snakemake,
    ):
        try:
            log.write_text("".join(_with_progress(snakemake.stdout or ())), encoding="utf-8")
            return snakemake.wait()
        except KeyboardInterrupt:
            os.killpg(watcher.pid, signal.SIGINT)  # Lets Snakemake cancel its jobs on a cluster.
            snakemake.communicate()
            raise


def _with_progress(lines: Iterable[str]) -> list[str]:
    """A bar on a terminal, and elsewhere a line for each tenth of the jobs."""
    console, seen, tenths = Console(stderr=True), [], 0
    columns = (
        TimeElapsedColumn(),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("jobs, now {task.description}"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("planning", total=None)
        for line in lines:
            seen.append(line)
            if total := _TOTAL.match(line):
                progress.update(task, total=int(total[1]))
            elif started := _STARTED.match(line):
                progress.update(task, description=started[1])
            elif done := _DONE.match(line):
                progress.update(task, completed=int(done[1]))
                if not console.is_terminal and tenths < (tenths := 10 * int(done[1]) // int(done[2])):
                    print(f"{done[1]} of {done[2]} jobs done", file=sys.stderr, flush=True)
            elif line.startswith("Nothing to be done"):
                console.print("Nothing to be done: the results are up to date.")
    return seen
