from eyechart.flow.job import Job

from eyechart.parts.export import export

with Job(snakemake) as job:
    export(job.given.model["given"]["path"], job.output.network, job.settings.size)
