from eyechart.flow.job import Job

from eyechart.subjects.export import export

with Job(snakemake) as job:
    (model,) = job.given.models
    export(model.spec, job.output.network, job.settings.size, framed=bool(job.settings.framing))
