"""The messages that `eyechart run` prints before and after the work."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.filesize import decimal

from eyechart import errors
from eyechart.analysis.coverage import planned_coverage
from eyechart.analysis.outcome import Outcome
from eyechart.command.disk import Load
from eyechart.command.events import Course
from eyechart.flow.failure import Failure
from eyechart.flow.plan import Plan
from eyechart.io.store import read_json
from eyechart.report.brief import Brief

MUCH_DISK = 10**8  # A run that will write at least this many bytes says so.


def announce(plans: Sequence[Plan], sizes: Sequence[int]) -> None:
    """`sizes` are the bytes that each plan is expected to write."""
    for plan, size in zip(plans, sizes, strict=True):
        print("\n  ".join(_expected(plan, size)), file=sys.stderr, flush=True)


def _expected(plan: Plan, size: int) -> Iterator[str]:
    settings, load = plan.settings, Load.of(plan, plan.settings.model.block_levels)
    yield f"{plan.name}: {plan.images:,} images, each in {load.versions} version{'s' * (load.versions > 1)}."
    yield from planned_coverage(settings, plan.labelled, bool(plan.models.baseline))
    yield from [*(plan.listing.notes if plan.listing else ()), *plan.notes]
    if settings.repair:
        yield f"First the repair is fitted, on up to {settings.repair_images} images, which are not scored."
    if plan.models.tested:
        who = " and ".join(each.name for each in plan.models)
        yield f"{who} will classify these and {load.blocks(plan)} blocks, for each image that is scored."
    if plan.frame:
        smaller = ", or less where the smallest image needs it" if plan.frame.framing == "crop" else ""
        yield f"Pipelines to train: {len(plan.candidates)}, on pictures that are {plan.frame}{smaller}."
    if size >= MUCH_DISK:
        yield f"Expect about {decimal(size)} on disk."
    if plan.images > 1000 and not settings.sample:
        yield "For a quicker look, add --sample 500."


def explain_failure(course: Course, out: Path, log: Path) -> None:
    """Raise what a job found wrong with the input or a model. Otherwise name the job, or quote Snakemake."""
    failures = [(job, Failure.of(out / job.logs[0])) for job in course.failed]
    for _, failure in failures:
        if failure.kind:
            raise getattr(errors, failure.kind)(failure.message)
    if failures:
        job, failure = failures[0]
        logs = " and ".join(str(out / each) for each in job.logs)
        cause = f"The job {job.rule} failed: {failure.message}\nSee {logs}"
    else:
        cause = "\n".join(course.errors) or f"Snakemake failed. See its output, or {log}"
    print(f"Error: {cause}\nThe same command resumes the run.", file=sys.stderr)


def conclude(file: Path) -> Outcome:
    """Print the answers of a summary, and return the outcome of its check."""
    brief = read_json(file, Brief)
    print(f"\n{brief}\n\nReport: {file.with_name('report.html')}")
    return brief.check
