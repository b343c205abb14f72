"""`make run`: what `snakemake --cores all` does in a checkout, with a progress bar and the answers."""

import os
import sys
from pathlib import Path

from eyechart.command.folder import locked
from eyechart.command.messages import announce, conclude, explain_failure
from eyechart.command.run import BAD_INPUT, DONE, JOB_FAILED
from eyechart.command.supervise import supervise
from eyechart.config.layers import resolve
from eyechart.errors import InputError
from eyechart.flow.plan import Plan


def run() -> int:
    results, datasets = resolve({}, "config.yaml")
    plans, log = [Plan(results, settings) for settings in datasets], Path(".snakemake", "eyechart.log")
    with locked(Path()) as lock:
        announce(plans, os.cpu_count() or 1)
        options = ["--cores", "all", "--scheduler", "greedy", "--nolock", "--rerun-incomplete"]
        status, course = supervise(options, lock, log, verbatim=False)
    if status:
        explain_failure(course, Path(), log)
        return JOB_FAILED
    for plan in plans:
        conclude(plan.folder / "summary.json")
    return DONE


if __name__ == "__main__":
    try:
        sys.exit(run())
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
