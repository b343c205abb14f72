from eyechart.flow.job import Job

from eyechart.flow.files.field import load_reading
from eyechart.flow.files.tables import write_tables
from eyechart.flow.pictures import job_pictures
from eyechart.flow.subjects import tested_subjects
from eyechart.io.store import write_json
from eyechart.run.verification import verify

with Job(snakemake) as job:
    pictures = job_pictures(job, job.input.originals)
    tables, cards = verify(
        tested_subjects(job, pictures), job.manifest, pictures, load_reading(job.input.field)
    )
    write_tables(job.output.tables, tables)
    write_json(job.output.cards, cards)
