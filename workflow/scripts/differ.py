from eyechart.flow.job import Job
from eyechart.flow.kept import load_predictions
from eyechart.flow.tables import write_tables
from eyechart.report.findings import baseline_tables

with Job(snakemake) as job:
    models = dict(zip(job.given.names, map(load_predictions, job.input.predictions), strict=True))
    write_tables(job.output.tables, baseline_tables(models, job.given.baseline, job.manifest, job.settings))
