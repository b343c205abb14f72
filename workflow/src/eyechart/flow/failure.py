"""A failed job leaves its reason beside its log, since Snakemake only tells the command which job it was."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Failure(NamedTuple):
    message: str
    kind: str = ""  # The name of the error, if it is one that users are meant to see.

    @staticmethod
    def beside(log: Path) -> Path:
        return log.with_suffix(".failure")

    def leave(self, log: Path) -> None:
        with suppress(OSError):  # The cause may be a full disk.
            self.beside(log).write_text(json.dumps(self), encoding="ascii")

    @classmethod
    def of(cls, log: Path) -> "Failure":
        try:
            return cls(*json.loads(cls.beside(log).read_bytes()))
        except (OSError, ValueError):
            return cls("it left no message, as when memory or the disk runs out")
