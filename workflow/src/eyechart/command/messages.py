"""What `eyechart run` says before and after the work."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from eyechart import errors
from eyechart.command.events import Course
from eyechart.command.forecast import Load, disk_bytes, seconds
from eyechart.flow.failure import Failure
from eyechart.flow.plan import Plan
from eyechart.report.coverage import planned_coverage
from eyechart.report.terminal import as_text
from eyechart.store import read_json

LONG = 120  # Seconds, from which a run says what it expects.


def announce(plans: Sequence[Plan], cores: int) -> None:
    for plan in plans:
        print("\n  ".join(_expected(plan, cores)), file=sys.stderr, flush=True)


def _expected(plan: Plan, cores: int) -> Iterator[str]:
    settings, load = plan.settings, Load.of(plan, plan.settings.model.block_levels)
    yield f"{plan.name}: {plan.images:,} images, each in {load.versions} version{'s' * (load.versions > 1)}."
    yield from planned_coverage(settings, plan.labelled, bool(plan.roster.baseline))
    yield from [*(plan.listing.notes if plan.listing else ()), *plan.notes]
    if settings.repair:
        yield f"First the repair is fitted, on up to {settings.repair_images} images, which are not scored."
    if plan.models:
        who = " and ".join(plan.roster.models)
        yield f"{who} will classify these and {load.blocks(plan)} blocks, for each image that is scored."
    if plan.frame:
        smaller = ", or less where the smallest image needs it" if plan.frame.framing == "crop" else ""
        yield f"Pipelines to train: {len(plan.candidates)}, on pictures that are {plan.frame}{smaller}."
    if (wait := seconds(plan, cores)) >= LONG:
        like = ", if a model is as quick as ResNet-18" if plan.models else ""
        time = f"{wait / 60:.0f} minutes" if wait < 7200 else f"{wait / 3600:.0f} hours"
        yield (
            f"Expect about {time} on {cores} core{'s' * (cores > 1)}{like}, and {decimal(disk_bytes(plan))} "
            "of disk."
        )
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


def conclude(file: Path) -> dict[str, Any]:
    """Print the answers of a summary, and return the outcome of its check."""
    summary = read_json(file)
    print(f"\n{as_text(summary)}\n\nReport: {file.with_name('report.html')}")
    return summary["check"]
