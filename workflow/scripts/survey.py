from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.field.lab import Lab
from eyechart.io.store import write_arrays

with Job(snakemake) as job:
    pictures, seed = Pictures(job.read_image, Frame(), job.settings, job.facts), job.settings.seed
    write_arrays(job.output.survey, Lab.of(pictures.file, job.manifest, seed).survey(seed)._asdict().items())
