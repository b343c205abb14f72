"""`eyechart run`: from its options to a config, and from Snakemake's end to an exit status."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from eyechart.command.folder import check_folder, locked, set_aside
from eyechart.command.messages import announce, conclude, explain_failure
from eyechart.command.supervise import supervise
from eyechart.config.files import ROOT, Config, find_config, read_config
from eyechart.config.layers import merged, prepared, resolve
from eyechart.errors import InputError
from eyechart.flow.job import COMPLAINTS
from eyechart.flow.plan import Plan
from eyechart.store import read_json, write_text

DONE, CHECK_FAILED, BAD_INPUT, JOB_FAILED = 0, 1, 2, 3
DRY_RUN = re.compile(r"-[a-z]*n[a-z]*|--dry-?run")
_SOURCE_KEYS = ("path", "download", "mirror", "per_class", "generate")


def configure(data: Path | None, config_name: str | None, flags: Mapping[str, str]) -> Config:
    """The config file, with DATA in place of its images and the command's options on top."""
    config: Config = {}
    if config_name:
        file = find_config(config_name)
        config = prepared(read_config(file), file.parent, config_name)
    options: Config = {key: {"path": value} if key == "model" else value for key, value in flags.items()}
    options = prepared(options, Path(), "the options")
    if data:
        (lone,) = config["datasets"] if len(config.get("datasets", ())) == 1 else [{}]
        name = re.sub(r"\W+", "-", data.resolve().stem).strip("-") or "data"
        settings = {key: value for key, value in lone.items() if key not in _SOURCE_KEYS}
        config["datasets"] = [settings | {"name": name, "path": str(data.resolve())}]
    if "datasets" in config:
        config["datasets"] = [merged(dataset, options) for dataset in config["datasets"]]
    else:
        config = merged(config, options)
    return config | {"results": "." if len(config.get("datasets", ())) == 1 else "{dataset}"}


def launch(
    config: Config,
    origin: str | None,
    out: Path,
    cores: int | None,
    options: Sequence[str],
    *,
    check: bool,
    slurm: bool,
) -> int:
    plans = [Plan(settings) for settings in resolve(config, origin or "the options")]
    check_folder(out, plans)
    if check and any(
        not plan.labelled and plan.settings["check"]["violation_rate"] is None for plan in plans
    ):
        raise InputError("--check has nothing to judge on images without labels; set check.violation_rate")
    if check and any(map(DRY_RUN.fullmatch, options)):
        raise InputError("--check needs a real run, not a dry one")
    summaries = [out / plan.folder / "summary.json" for plan in plans]
    with locked(out) as lock:
        announce(plans)
        private = out.absolute() / ".snakemake"
        config_file, complaints, log = (private / f"eyechart.{suffix}" for suffix in ("yaml", "error", "log"))
        write_text(config_file, yaml.safe_dump(config))
        complaints.unlink(missing_ok=True)
        if check and options:  # They may stop short of the summary, and a check must never read an old one.
            set_aside(summaries)
        before = [_stamp(summary) for summary in summaries]
        command = [
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")),
            *("--directory", str(out.absolute()), "--configfile", str(config_file), "--scheduler", "greedy"),
            *(
                ["--profile", str(ROOT / "workflow/profiles/slurm")]
                if slurm
                else ["--cores", str(cores or "all")]
            ),
            *("--nolock", "--rerun-incomplete", *options),  # Our own lock tells a live run from a killed one.
        ]
        status = supervise(command, {COMPLAINTS: str(complaints)}, lock, log, verbatim=bool(options))
        if status:
            if not any(map(DRY_RUN.fullmatch, options)):
                set_aside(summaries)
            if complaints.exists():
                raise InputError(complaints.read_text(encoding="utf-8").rstrip())
            explain_failure(out, log)
            return BAD_INPUT if status == BAD_INPUT else JOB_FAILED
        if options and any(
            _stamp(summary) in (None, old) for summary, old in zip(summaries, before, strict=True)
        ):
            if check:
                raise InputError("--check needs a whole run, but Snakemake's options cut it short")
            return DONE
        passed = [
            conclude(read_json(summary), summary.with_name("report.html"), check) for summary in summaries
        ]
    return CHECK_FAILED if check and not all(passed) else DONE


def _stamp(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
