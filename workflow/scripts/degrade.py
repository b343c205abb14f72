from eyechart.flow.job import Job

from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.shards import original_reader, write_shard

with Job(snakemake) as job:
    read = original_reader(job.input.originals) if job.input.originals else job.read_image
    pictures = Pictures(read, job.given.frame, job.settings, job.facts, fit=True)
    write_shard(job.output.pictures, pictures, job.wildcards.mode, job.rows)
