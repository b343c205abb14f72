from eyechart.flow.job import Job

from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.field import load_mixture
from eyechart.flow.files.shards import original_reader, write_shard

with Job(snakemake) as job:
    read = original_reader(job.input.originals) if job.input.originals else job.read_image
    pictures = Pictures(
        read, job.given.frame, job.settings, job.facts, fit=True, mixture=load_mixture(job.input.field)
    )
    write_shard(job.output.pictures, pictures, job.wildcards.mode, job.rows)
