from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.field import load_mixture, load_reading
from eyechart.flow.files.shards import original_reader
from eyechart.flow.files.tables import write_tables
from eyechart.flow.subjects import tested_subjects
from eyechart.io.store import write_json
from eyechart.run.verification import verify

with Job(snakemake) as job:
    read = original_reader(job.input.originals) if job.input.originals else job.read_image
    pictures = Pictures(read, Frame(), job.settings, job.facts, mixture=load_mixture(job.input.field))
    tables, cards = verify(
        tested_subjects(job, pictures), job.manifest, pictures, load_reading(job.input.field)
    )
    write_tables(job.output.tables, tables)
    write_json(job.output.cards, cards)
