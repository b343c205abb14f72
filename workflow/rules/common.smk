# The plan of each data set, and how rules look things up in it.

import os
import re
import sys
from pathlib import Path

# In a checkout, the rules and their jobs use the library beside them, whatever is installed.
SOURCE = Path(workflow.basedir, "workflow", "src")
if SOURCE.is_dir():
    sys.path.insert(0, str(SOURCE))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [str(SOURCE), os.getenv("PYTHONPATH")])))

from eyechart.config.layers import prepared, resolve
from eyechart.errors import InputError
from eyechart.flow.outputs import FIGURES, FORMATS, figures_for, tables_for
from eyechart.flow.plan import Plan, parts_of
from eyechart.parts.spec import fingerprint

ORIGIN = Path(workflow.configfiles[-1] if workflow.configfiles else "--config" if config else "config.yaml")
try:
    SETTINGS = resolve(prepared(dict(config), ORIGIN.parent, str(ORIGIN)), str(ORIGIN))
    PLANS = {settings["name"]: Plan(settings) for settings in SETTINGS}
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(2)

OUT = Path(SETTINGS[0]["results"])
WORK, LOGS = OUT / "work", OUT / "logs"
ENVIRONMENT = str(Path(workflow.basedir, "envs", "eyechart.yaml"))
CAPTIONS = Path(workflow.basedir, "workflow", "report")


wildcard_constraints:
    dataset="|".join(map(re.escape, PLANS)),
    feature=r"[\w+-]+",
    classifier=r"[\w-]+",
    shard=r"\d+",


def plan(wildcards):
    """A flat output folder has no wildcard, and one data set."""
    return PLANS[wildcards.get("dataset", SETTINGS[0]["name"])]


def for_each_dataset(files):
    return [each.folder / file for each in PLANS.values() for file in files(each)]


def table_files(plan):
    return [f"tables/{name}.csv" for name in tables_for(plan.traits)]


def figure_files(plan):
    return [f"figures/{name}.{suffix}" for name in figures_for(plan.traits) for suffix in FORMATS]


def of(plan, pattern, **values):
    """A rule's output for one data set and for all combinations of `values`."""
    return expand(pattern, dataset=plan.name, **values)


def per_shard(pattern):
    return lambda wildcards: of(plan(wildcards), pattern, shard=plan(wildcards).shards)


def per_pair(plan, pattern, pairs):
    return [of(plan, pattern, feature=feature, classifier=classifier)[0] for feature, classifier in pairs]


def feature_shards(plan, features, pattern=None):
    """The files of each part of the features, shard by shard."""
    pattern = pattern or rules.extract.output.features
    return [
        file for part in parts_of(features) for file in of(plan, pattern, feature=part, shard=plan.shards)
    ]


def own_features(wildcards):
    return feature_shards(plan(wildcards), [wildcards.feature])


def candidate_votes(wildcards):
    return per_pair(plan(wildcards), rules.predict.output.votes, plan(wildcards).candidates)


def judged_votes(wildcards):
    """The votes of the user's model, or else of the recommended one."""
    return per_pair(plan(wildcards), rules.predict.output.votes, [plan(wildcards).judged])[0]


def stage_tables(plan):
    """The tables of every job that has some."""
    trains, positive = bool(plan.pairs), "positive" in plan.traits
    wanted = {
        rules.judge.output.tables: plan.labelled,
        rules.shortcut.output.tables: plan.labelled,
        rules.relate.output.tables: "relations" in plan.traits,
        rules.calibrate.output.tables: trains,
        rules.compare.output.tables: trains,
        rules.ship.output.tables: trains,
        rules.faults.output.tables: "faults" in plan.traits,
        rules.study.output.tables: trains and positive,
    }
    tested = plan.tested if plan.labelled else []
    return [
        *(of(plan, pattern)[0] for pattern, present in wanted.items() if present),
        *per_pair(plan, rules.adapt.output.tables, plan.pairs),
        *per_pair(plan, rules.rectify.output.tables, tested),
        *per_pair(plan, rules.verify.output.tables, tested),
    ]


def memory(per_thousand_images):
    return lambda wildcards: 1500 + per_thousand_images * plan(wildcards).images // 1000


def minutes(per_thousand_images):
    return lambda wildcards: 30 + per_thousand_images * plan(wildcards).images // 1000
