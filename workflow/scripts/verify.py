from eyechart.flow.job import Job
from eyechart.flow.kept import load_predictions
from eyechart.flow.tables import write_tables
from eyechart.report.findings import subject_tables

with Job(snakemake) as job:
    tables = subject_tables(
        load_predictions(*job.input.predictions), job.manifest, job.settings, job.given.judged
    )
    write_tables(job.output.tables, tables, **dict(job.given.columns))
