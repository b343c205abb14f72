from eyechart.flow.data_job import DataJob
from eyechart.verify.tables import Verifier

with DataJob(snakemake) as job:
    cross_validated = job.wildcards.classifier != "model" and not job.held_out.any()
    verifier = Verifier.of(job.truth, job.settings, cross_validated)
    job.write(verifier.tables(job.input.votes, job.settings.modes), **job.pair)
