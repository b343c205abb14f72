from eyechart.flow.job import Job

from pathlib import Path

from eyechart.artcodes.generate import write_markers
from eyechart.data.textures import write_textures

with Job(snakemake) as job:
    write = {"textures": write_textures, "markers": write_markers}[job.settings.generate.kind]
    write(Path(job.output.images), seed=job.settings.seed, **job.settings.generate.arguments)
