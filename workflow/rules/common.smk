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

from eyechart.settings.files import as_written
from eyechart.settings.layers import prepared
from eyechart.analysis.contents import FAULTS, POSITIVE, tables_for
from eyechart.core.home import CAPTIONS
from eyechart.core.predictions import FIELD
from eyechart.degrade.modes import degradation_of
from eyechart.degrade.table import UNSEEN
from eyechart.errors import InputError
from eyechart.flow.earlier import make_way, withdraw_named
from eyechart.flow.params import job_params
from eyechart.flow.plan import Plan, parts_of
from eyechart.report.contents import FIGURES, FORMATS, MODELS, REPAIRED_FILE, REPORTS, figures_for
from eyechart.run.resolve import resolve
from eyechart.settings.sections import Dataset

ORIGIN = Path(workflow.configfiles[-1] if workflow.configfiles else "--config" if config else "config.yaml")
try:
    WRITTEN = as_written(dict(config), map(Path, workflow.configfiles), workflow.config_settings.config_args)
    RESULTS, DATASETS = resolve(prepared(WRITTEN, ORIGIN.parent, str(ORIGIN)), str(ORIGIN))
    PLANS = {settings.name: Plan(RESULTS, settings) for settings in DATASETS}
except InputError as error:
    withdraw_named(config)
    print(error, file=sys.stderr)
    sys.exit(2)

OUT = Path(RESULTS)
WORK, LOGS = OUT / "work", OUT / "logs"
ENVIRONMENT = str(Path(workflow.basedir, "envs", "eyechart.yaml"))
# The settings that decide what a trained model is shown.
ASKING = (
    "seed",
    "framing",
    "size",
    "imagenet_c_framing",
    "blocks",
    "model.block_levels",
    "model.resize_blocks",
    "model.device",
)


wildcard_constraints:
    dataset="|".join(map(re.escape, PLANS)),
    feature=r"[\w+-]+",
    classifier=r"[\w-]+",
    mode=r"[\w-]+",
    shard=r"\d+",


def plan(wildcards):
    """A flat output folder has no wildcard, and one data set."""
    return PLANS[wildcards.get("dataset", DATASETS[0].name)]


def params(wildcards, script, *keys, **more):
    return job_params(plan(wildcards).settings, script, *keys, **more)


def for_each_dataset(files):
    return [each.folder / file for each in PLANS.values() for file in files(each)]


def table_files(plan):
    return [f"tables/{name}.csv" for name in tables_for(plan.traits)]


def figure_files(plan):
    return [f"figures/{name}.{suffix}" for name in figures_for(plan.traits) for suffix in FORMATS]


def outputs(plan):
    models = [name for name, trait in MODELS.items() if trait in plan.traits]
    return [*REPORTS, "manifest.csv", *table_files(plan), *figure_files(plan), *models]


def of(plan, pattern, **values):
    """A rule's output for one data set and for all combinations of `values`."""
    return expand(pattern, dataset=plan.name, **values)


def shards(plan, pattern, modes, **values):
    return of(plan, pattern, **values, mode=list(dict.fromkeys(modes)), shard=plan.shards)


def per_pair(plan, pattern, pairs, **values):
    return [
        file for pair in pairs for file in of(plan, pattern, feature=pair[0], classifier=pair[1], **values)
    ]


def is_first_asking(wildcards):
    """Whether this is the job that screens the models before it asks them."""
    return wildcards.shard == "0" and "clean" in plan(wildcards).askings[wildcards.mode]


def repaired_network(wildcards):
    return plan(wildcards).repaired or []


def field_reading(plan, modes=(FIELD,)):
    """What was read from the field, for a job that makes pictures in these modes."""
    needed = plan.field and {FIELD, UNSEEN}.intersection(modes)
    return of(plan, rules.field.output.reading) if needed else []


def framed_originals(wildcards):
    """Unless they are cropped, other modes start from the clean shard, as large files are slow to decode."""
    if wildcards.mode == "clean" or plan(wildcards).frame.framing == "crop":
        return []
    return of(plan(wildcards), WORK / "degraded/clean/{shard}.npz", shard=wildcards.shard)


def if_shipping(plan, pattern):
    return of(plan, pattern) if plan.ships else []


def clean_pictures(wildcards):
    return shards(plan(wildcards), rules.degrade.output.pictures, ["clean"])


def feature_shards(plan, features, modes):
    return shards(plan, rules.extract.output.features, modes, feature=parts_of(features))


def all_measures(wildcards):
    return shards(plan(wildcards), rules.measure.output.measures, plan(wildcards).settings.modes)


def measures_of(plan, modes):
    return {mode: degradation_of(mode, plan.settings).measure for mode in modes}


def votes_of(plan, pairs):
    return per_pair(plan, rules.predict.output.votes, pairs, mode=plan.settings.modes)


def stage_tables(plan):
    """The tables of every job that has some."""
    fitted = bool(plan.pairs)
    wanted = {
        rules.verify: True,
        rules.repair: plan.repaired,
        **dict.fromkeys([rules.calibrate, rules.compare, rules.rectify], fitted),
        rules.ship: plan.ships,
        rules.faults: FAULTS in plan.traits,
        rules.study: fitted and POSITIVE in plan.traits,
    }
    return [
        *(of(plan, stage.output.tables)[0] for stage, present in wanted.items() if present),
        *per_pair(plan, rules.adapt.output.tables, plan.pairs),
    ]


def memory(per_thousand_images):
    return lambda wildcards: 1500 + per_thousand_images * plan(wildcards).images // 1000


def minutes(per_thousand_images):
    return lambda wildcards: 30 + per_thousand_images * plan(wildcards).images // 1000
