"""This checks whether the output folder is ours to write to, and whether it is in use."""

import fcntl
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from eyechart.errors import InputError
from eyechart.flow.earlier import EARLIER, withdraw_outcome
from eyechart.flow.plan import Plan
from eyechart.report.contents import EXPORTED, MODELS, REPORTS

LOCK = Path(".snakemake", "eyechart.lock")
OURS = ("manifest.csv", *REPORTS, *MODELS, EXPORTED, "tables", "figures", "work", "logs", EARLIER)
GRACE = 3  # The jobs of a run that was just killed get this many seconds to end.


def check_folder(out: Path, plans: Sequence[Plan]) -> None:
    """Refuse a folder in which a run would write among its input, or over someone's files."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: the output must be a folder, and this is a file")
    remedy = "choose another folder"
    for plan in plans:
        ours = [(out / plan.folder / name).resolve() for name in OURS]
        for listing in filter(None, (plan.listing, plan.field)):
            data = listing.origin.resolve()
            if out.resolve().is_relative_to(data):
                raise InputError(f"{out}: lies within the data, which is never written to; {remedy}")
            if any(map(data.is_relative_to, ours)):
                raise InputError(f"{out}: a run there would replace its own data, {data}; {remedy}")
        for model in (Path(each.spec) for each in plan.models):
            if any(map(model.is_relative_to, ours)):
                raise InputError(f"{out}: a run there would replace its own model, {model}; {remedy}")
        if not (out / LOCK).exists() and (taken := [path.name for path in ours if path.exists()]):
            names = ", ".join(taken)
            raise InputError(
                f"{out}: holds {names}, which `eyechart run` did not write but would replace; {remedy}"
            )


@contextmanager
def locked(out: Path) -> Iterator[int]:
    """Hold the folder, and yield the lock's descriptor. The system frees it when its holders die."""
    (out / LOCK).parent.mkdir(parents=True, exist_ok=True)
    with (out / LOCK).open("a") as lock:
        deadline = time.monotonic() + GRACE
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise InputError(f"{out}: in use by another eyechart run") from None
                time.sleep(0.1)
        yield lock.fileno()


def withdraw_outcomes(out: Path) -> None:
    """A run does this first, so that it leaves no earlier pass behind however it ends."""
    if (out / LOCK).exists():
        with locked(out):
            for folder in _result_folders(out):
                if folder == out or not (folder / LOCK).exists():  # Otherwise it belongs to other runs.
                    withdraw_outcome(folder)


def _result_folders(out: Path) -> list[Path]:
    """Find the result folders of one data set or of several."""
    patterns = ("work/facts.json", "*/work/facts.json")
    return [facts.parents[1] for pattern in patterns for facts in out.glob(pattern)]


def clear_degraded(out: Path) -> int:
    """Delete the degraded images of one data set or of several, and return their bytes."""
    if not (results := _result_folders(out)):
        raise InputError(f"{out}: holds no results of eyechart")
    with locked(out):
        folders = [folder for each in results for folder in each.glob("work/degraded")]
        size = sum(file.stat().st_size for folder in folders for file in folder.rglob("*.npz"))
        for folder in folders:
            shutil.rmtree(folder)
    return size
