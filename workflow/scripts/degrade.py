from eyechart.flow.job import Job

from eyechart.degrade.pictures import Pictures, with_relations
from eyechart.flow.files.shards import original_reader, write_shard

with Job(snakemake) as job:
    read = original_reader(job.input.originals) if job.input.originals else job.read_image
    pictures = Pictures(read, job.given.frame, job.settings, job.facts, fit=True)
    levels = {mode: pictures.own_levels(mode) for mode in with_relations(job.wildcards.mode, job.settings)}
    write_shard(job.output.pictures, levels, ((row, pictures.of(row, levels)) for row in job.rows))
