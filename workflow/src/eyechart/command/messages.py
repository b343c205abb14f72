"""What `eyechart run` says before and after the work."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.filesize import decimal

from eyechart.blocks import Blocks, block_indices
from eyechart.command.events import Course
from eyechart.degrade.modes import degradation_of
from eyechart.errors import InputError
from eyechart.flow.failure import Failure
from eyechart.flow.plan import Plan


def announce(plans: Sequence[Plan]) -> None:
    for plan in plans:
        print("\n  ".join(_expected(plan)), file=sys.stderr, flush=True)


def _expected(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    levels = {mode: degradation_of(mode, settings).levels for mode in settings.modes}
    versions = 1 + sum(count - 1 for count in levels.values()) + len(settings.relations)
    yield f"{plan.name}: {plan.images:,} images, each in {versions} version{'s' * (versions > 1)}."
    yield from [*(plan.listing.notes if plan.listing else ()), *plan.notes]
    if plan.models:
        cut = 1 + sum(
            block_indices(mode, settings.model.block_levels, count).clip(max=1).sum()
            for mode, count in levels.items()
        )
        blocks = cut * (Blocks.of(settings).views - 1) if plan.labelled else 0
        who = " and ".join(plan.roster.models)
        yield f"{who} will classify these and {blocks} blocks, for each image that is scored."
    if settings.repair:
        yield f"First the repair is fitted, on up to {settings.repair_images} images, which are not scored."
    if plan.frame:
        size = plan.images * versions * plan.frame.shape[0] * plan.frame.shape[1]
        smaller = ", or less where the smallest image needs it" if plan.frame.framing == "crop" else ""
        yield f"Pipelines to train: {len(plan.candidates)}, from {', '.join(plan.parts)}."
        yield f"Their pictures are {plan.frame}{smaller}."
        yield f"They take {decimal(size)} on disk, or {decimal(3 * size)} in colour."
    if plan.images > 1000 and not settings.sample:
        yield "For a quicker look, add --sample 500."


def explain_failure(course: Course, out: Path, log: Path) -> None:
    """Raise what a job found wrong with the input. Otherwise name the job that failed, or quote Snakemake."""
    failures = [(job, Failure.of(out / job.logs[0])) for job in course.failed]
    for _, failure in failures:
        if failure.bad_input:
            raise InputError(failure.message)
    if failures:
        job, failure = failures[0]
        logs = " and ".join(str(out / each) for each in job.logs)
        cause = f"The job {job.rule} failed: {failure.message}\nSee {logs}"
    else:
        cause = "\n".join(course.errors) or f"Snakemake failed. See its output, or {log}"
    print(f"Error: {cause}\nThe same command resumes the run.", file=sys.stderr)
