"""This runs Snakemake in such a way that no job outlives the command."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from eyechart.command.events import Course, follow

# The watcher leads the jobs' process group, and kills it when its input closes, as it does even on a kill -9.
_WATCHER = ["sh", "-c", "trap '' INT; read _; kill -9 0"]
# Importing eyechart.flow first spares Snakemake the cost of garbage collection.
_SNAKEMAKE = "import eyechart.flow, snakemake.cli; snakemake.cli.main()"


def supervise(arguments: Sequence[str], lock: int, log: Path, verbatim: bool) -> tuple[int, Course]:
    """Run Snakemake to its end. Its own output goes to `log` or, if `verbatim`, to the terminal."""
    reading, writing = os.pipe()
    logger = ["--logger", "eyechart", "--logger-eyechart-events", f"/dev/fd/{writing}"]
    with (
        log.open("w") as output,
        os.fdopen(reading, encoding="ascii") as events,
        subprocess.Popen(_WATCHER, stdin=subprocess.PIPE, process_group=0, pass_fds=[lock]) as watcher,
        subprocess.Popen(
            [sys.executable, "-P", "-c", _SNAKEMAKE, *logger, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=None if verbatim else output,
            stderr=None if verbatim else output,
            process_group=watcher.pid,
            pass_fds=[writing],
        ) as snakemake,
    ):
        os.close(writing)
        try:
            course = follow(events, log.parents[1], show=not verbatim)
            return snakemake.wait(), course
        except KeyboardInterrupt:
            os.killpg(watcher.pid, signal.SIGINT)  # This lets Snakemake cancel its jobs on a cluster.
            events.read()
            raise
