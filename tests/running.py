"""Running the command as a user would, on small generated data sets."""

import json
import os
import re
import subprocess
import sys

import pandas as pd
import yaml

from eyechart.core.home import ROOT
from eyechart.data.textures import write_textures

SMALL = {
    "size": 32,
    "modes": ["blur"],
    "features": ["lbp"],
    "classifiers": ["lin"],
    "folds": 3,
    "block_levels": [1, 9],
    "adaptive": {"bins": [1, 5], "overlaps": [0], "level_counts": [1]},
    "faults": {"trials": 0},
}


def command(*arguments):
    return [sys.executable, "-m", "eyechart", *map(str, arguments)]


def environment(checkout=ROOT, **more):
    return os.environ | {"PYTHONPATH": str(checkout / "workflow/src"), **more}


def eyechart(*arguments, status=0, checkout=ROOT, env=None, **options):
    done = subprocess.run(
        command(*arguments), env=environment(checkout, **env or {}), capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def planned(*arguments, **options):
    """The logs of the jobs that a run would start, such as "extract/lbp/0"."""
    done = eyechart(*arguments, "--", "--dry-run", **options)
    return set(re.findall(r"^    log: logs/(\S+)\.log", done.stdout + done.stderr, re.MULTILINE))


def write_config(path, **settings):
    path.write_text(yaml.safe_dump(SMALL | settings))
    return path


def textures(folder, names, **options):
    write_textures(folder, **{"classes": len(names), "per_class": 9, "size": 48} | options)
    for old, new in zip(sorted(folder.iterdir()), names, strict=True):
        old.rename(folder / new)
    return folder


def table(out, name):
    return pd.read_csv(out / "tables" / f"{name}.csv", dtype={"label": str, "predicted": str})


def summary(out):
    return json.loads((out / "summary.json").read_text())


def all_tables(out):
    return {path.name: path.read_text() for path in (out / "tables").iterdir()}
