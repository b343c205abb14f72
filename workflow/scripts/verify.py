from eyechart.flow.data_job import DataJob
from eyechart.verify.tables import Verifier

with DataJob(snakemake) as job:
    verifier = Verifier.of(job.truth, job.settings, job.cross_validated(job.wildcards.classifier))
    job.write(verifier.tables(job.input.votes, job.settings.modes), **job.pair)
