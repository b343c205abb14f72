"""The frame around every script: its settings, its log, and its errors."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace, TracebackType
from typing import Any, Self

from eyechart.errors import InputError

# Where the launcher wants to be told of bad input. Snakemake itself reports only that a job failed.
COMPLAINTS = "EYECHART_COMPLAINTS"


class Job:
    """Use as `with Job(snakemake) as job`. All output, of C libraries too, goes to the rule's log."""

    def __init__(self, snakemake: Any):
        self.input, self.output, self.wildcards = snakemake.input, snakemake.output, snakemake.wildcards
        self.settings = SimpleNamespace(**snakemake.params.settings)
        self._log, self._threads = snakemake.log[0], snakemake.threads

    def __enter__(self) -> Self:
        self._terminal = os.dup(sys.stderr.fileno())
        with Path(self._log).open("w") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
        os.environ["OPENCV_FOR_THREADS_NUM"] = str(self._threads)  # Snakemake limits the other pools.
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            message = f"{error}\n".encode(errors="backslashreplace")
            for descriptor in (self._terminal, sys.stderr.fileno()):
                os.write(descriptor, message)
            if COMPLAINTS in os.environ:
                Path(os.environ[COMPLAINTS]).write_bytes(message)
            raise SystemExit(2)
