"""What `eyechart run` says before and after the work."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.filesize import decimal

from eyechart.blocks import Blocks
from eyechart.degrade.ladder import LEVELS
from eyechart.flow.plan import Plan

_FAILED = re.compile(r"^Error in rule (\S+):\n(?:    .*\n)*?    log: (\S+)", re.MULTILINE)


def announce(plans: Sequence[Plan]) -> None:
    for plan in plans:
        settings, (height, width) = plan.settings, plan.settings["size"]
        degradations = len(settings["modes"]) - 1
        versions = plan.images * (1 + LEVELS * degradations + len(settings["relations"]))
        size = versions * height * width
        lines = [
            f"{plan.name}: {plan.images:,} images, {settings['framing']} to {height} x {width} px.",
            f"{versions:,} versions of them take {decimal(size)} on disk, or {decimal(3 * size)} in colour.",
        ]
        if plan.has_model:
            levels = 1 + len(settings["model"]["block_levels"]) * degradations
            blocks = plan.images * levels * (Blocks(**settings["blocks"]).views - 1)
            lines.append(f"Your model will classify {versions + blocks:,} images and blocks.")
        if plan.pairs:
            lines.append(f"Pipelines to train: {len(plan.candidates)}, from {', '.join(plan.parts)}.")
        if plan.images > 1000 and not settings["sample"]:
            lines.append("For a quicker look, add --sample 500.")
        print("\n  ".join(lines), file=sys.stderr, flush=True)


def explain_failure(out: Path, log: Path) -> None:
    """Name the job that failed with the last line of its log, or else show Snakemake's last words."""
    text = log.read_text(encoding="utf-8")
    if failed := _FAILED.search(text):
        own = out / failed[2]
        lines = own.read_text(encoding="utf-8", errors="replace").splitlines() if own.exists() else []
        cause = lines[-1] if lines else "it left no message, as when memory or the disk runs out"
        text = f"The job {failed[1]} failed: {cause}\nSee {own} and {log}"
    tail = "\n".join(text.splitlines()[-15:])
    print(f"Error: {tail or 'Snakemake failed.'}\nThe same command resumes the run.", file=sys.stderr)


def conclude(summary: Mapping[str, Any], report: Path, check: bool) -> bool:
    """Print the answers, and return whether the check passed."""
    print()
    for topic, sentences in summary["answers"].items():
        print(topic, *sentences, sep="\n  ")
    if check:
        print(
            "Check passed." if summary["check"]["passed"] else "Check failed:",
            *summary["check"]["failures"],
            sep="\n  ",
        )
    print(f"\nReport: {report}")
    return summary["check"]["passed"]
