import pandas as pd

from eyechart.degrade.batch import degrade_files
from eyechart.degrade.ladder import plan_ladder
from eyechart.degrade.shards import shard_rows
from eyechart.flow.job import Job
from eyechart.store import read_json, write_arrays

with Job(snakemake) as job:
    settings, facts = job.settings, read_json(job.input.facts)
    paths = pd.read_parquet(job.input.manifest, columns=["path"])["path"]
    entries = degrade_files(
        {row: paths[row] for row in shard_rows(len(paths), settings.shards, int(job.wildcards.shard))},
        [
            plan_ladder(mode, settings.framing, settings.size, facts["smallest_side"])
            for mode in settings.modes
        ],
        relations=settings.relations,
        custom=settings.degradations,
        colour=facts["colour"],
        white=facts["white"],
        seed=settings.seed,
    )
    write_arrays(job.output.images, entries)
