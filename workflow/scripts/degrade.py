from eyechart.flow.job import Job

from dataclasses import replace

from eyechart.flow.files.shards import write_shard
from eyechart.flow.pictures import job_pictures

with Job(snakemake) as job:
    pictures = replace(job_pictures(job, job.input.originals), frame=job.given.frame, fit=True)
    write_shard(job.output.pictures, pictures, job.wildcards.mode, job.rows)
