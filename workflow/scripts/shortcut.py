from eyechart.flow.job import Job

from eyechart.evaluate.shortcut import shortcut_table
from eyechart.flow.shards import original_reader
from eyechart.flow.tables import write_tables

with Job(snakemake) as job:
    original = original_reader(job.input.originals)
    table = shortcut_table(
        job.manifest, lambda row: original(row)[None], job.truth, job.folds, job.settings.seed
    )
    write_tables(job.output.tables, {"shortcut": table})
