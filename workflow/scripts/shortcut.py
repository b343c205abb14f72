from eyechart.evaluate.shortcut import shortcut_table
from eyechart.flow.job import Job
from eyechart.flow.judged import judged_pictures
from eyechart.flow.tables import write_tables

with Job(snakemake) as job:
    pictures, *_ = judged_pictures(job).values()
    write_tables(
        job.output.tables,
        {
            "shortcut": shortcut_table(
                job.manifest, pictures.original, job.truth, job.folds, job.settings.seed
            )
        },
    )
