"""A long job records its progress beside its log, where the command can see it even on a cluster."""

from pathlib import Path
from typing import NamedTuple


class Steps(NamedTuple):
    done: int
    total: int

    def leave(self, log: Path) -> None:
        log.with_suffix(".steps").write_text(f"{self.done} {self.total}\n", encoding="ascii")

    @classmethod
    def of(cls, log: Path) -> "Steps | None":
        try:
            return cls(*map(int, log.with_suffix(".steps").read_bytes().split()))
        except (OSError, TypeError):  # There is none, or it is just being written.
            return None

    @staticmethod
    def forget(log: Path) -> None:
        log.with_suffix(".steps").unlink(missing_ok=True)
