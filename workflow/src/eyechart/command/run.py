"""`eyechart run`: from its options to a config, and from Snakemake's end to an exit status."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

from eyechart.command.folder import check_folder, locked, put_away_older, set_aside
from eyechart.command.forecast import require_room
from eyechart.command.messages import announce, conclude, explain_failure
from eyechart.command.supervise import supervise
from eyechart.config.files import Layer, find_config, read_config
from eyechart.config.layers import merged, prepared, resolve
from eyechart.core.home import ROOT
from eyechart.data.listing import dataset_name
from eyechart.errors import InputError
from eyechart.evaluate.checkable import uncheckable
from eyechart.flow.plan import Plan
from eyechart.store import write_text

DONE, CHECK_FAILED, BAD_INPUT, JOB_FAILED = 0, 1, 2, 3
DRY_RUN = re.compile(r"-[a-z]*n[a-z]*|--dry-?run")
_SOURCE_KEYS = ("path", "download", "mirror", "per_class", "generate")


def configure(data: Path | None, config_name: str | None, flags: Layer) -> Layer:
    """The config file, with DATA in place of its images and the command's options on top."""
    config: Layer = {}
    if config_name:
        file = find_config(config_name)
        config = prepared(read_config(file), file.parent, config_name)
    options, datasets = prepared(flags, Path(), "the options"), config.get("datasets") or []
    if data:
        (lone,) = datasets if len(datasets) == 1 else [{}]
        settings = {key: value for key, value in lone.items() if key not in _SOURCE_KEYS}
        datasets = [settings | {"name": dataset_name(data), "path": str(data.resolve())}]
    if datasets:
        config["datasets"] = [merged(dataset, options) for dataset in datasets]
    else:
        config = merged(config, options)
    return config | {"results": "." if len(datasets) == 1 else "{dataset}"}


def launch(
    config: Layer,
    origin: str | None,
    out: Path,
    cores: int | None,
    options: Sequence[str],
    *,
    check: bool,
    slurm: bool,
) -> int:
    results, datasets = resolve(config, origin or "the options")
    plans = [Plan(results, settings) for settings in datasets]
    dry = any(map(DRY_RUN.fullmatch, options))
    check_folder(out, plans)
    for plan in plans if check else ():
        _require_checkable(list(uncheckable(plan.settings, plan.labelled, bool(plan.roster.baseline))))
    if check and dry:
        raise InputError("--check needs a real run, not a dry one")
    summaries = [out / plan.folder / "summary.json" for plan in plans]
    with locked(out) as lock:
        if not dry:
            require_room(plans, out)
        announce(plans, cores or os.cpu_count() or 1)
        config_file, log = (
            out.absolute() / ".snakemake" / f"eyechart.{suffix}" for suffix in ("yaml", "log")
        )
        write_text(config_file, yaml.safe_dump(config))
        if check and options:  # They may stop short of the summary, and a check must never read an old one.
            set_aside(summaries)
        before = [_stamp(summary) for summary in summaries]
        where = (
            ["--profile", str(ROOT / "workflow/profiles/slurm")]
            if slurm
            else ["--cores", str(cores or "all")]
        )
        arguments = [
            *("--snakefile", str(ROOT / "Snakefile"), "--directory", str(out.absolute())),
            *("--configfile", str(config_file), "--scheduler", "greedy", *where),
            *("--nolock", "--rerun-incomplete", *options),  # Our own lock tells a live run from a killed one.
        ]
        status, course = supervise(arguments, lock, log, verbatim=bool(options))
        if status:
            if not dry:
                set_aside(summaries)
                for summary in summaries:
                    put_away_older(summary.parent, config_file.stat().st_mtime)
            explain_failure(course, out, log)
            return BAD_INPUT if status == BAD_INPUT else JOB_FAILED
        if options and any(
            _stamp(summary) in (None, old) for summary, old in zip(summaries, before, strict=True)
        ):
            if check:
                raise InputError("--check needs a whole run, but Snakemake's options cut it short")
            return DONE
        if not course.jobs:
            print("Nothing to be done: the results are up to date.", file=sys.stderr)
        checks = [conclude(summary) for summary in summaries]
    if check:
        _require_checkable([error for each in checks for error in each["errors"]])
    return CHECK_FAILED if check and not all(each["passed"] for each in checks) else DONE


def _require_checkable(errors: Sequence[str]) -> None:
    if errors:
        raise InputError(f"--check cannot be evaluated: {'; '.join(errors)}")


def _stamp(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
