from eyechart.flow.data_job import DataJob, by_pair
from eyechart.verify.invariance import invariance_tables

with DataJob(snakemake) as job:
    job.write(by_pair(job.votes, lambda path: invariance_tables(path, job.manifest, job.settings.relations)))
