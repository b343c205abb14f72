from eyechart.extract.measure import measure_shard
from eyechart.flow.job import Job
from eyechart.store import write_arrays

with Job(snakemake) as job:
    write_arrays(job.output.measures, measure_shard(job.input.images))
