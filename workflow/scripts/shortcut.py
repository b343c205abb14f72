from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.shortcut import shortcut_table
from eyechart.flow.tables import write_tables

with Job(snakemake) as job:
    pictures = Pictures(job.read_image, Frame(**job.given.frame), job.settings, job.facts, fit=True)
    table = shortcut_table(job.manifest, pictures.original, job.truth, job.folds, job.settings.seed)
    write_tables(job.output.tables, {"shortcut": table})
