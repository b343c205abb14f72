from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.flow.files.field import load_mixture
from eyechart.flow.files.records import save_records
from eyechart.subjects.kinds import Opener
from eyechart.subjects.stream import Stream, asked_rows

with Job(snakemake) as job:
    subjects = [Opener(model, job.settings, job.threads).open() for model in job.given.models]
    pictures = Pictures(
        job.read_image, Frame(), job.settings, job.facts, mixture=load_mixture(job.input.field)
    )
    asked = asked_rows(job.column("split"), job.settings)
    stream = Stream(subjects, pictures, job.threads, job.progress)
    if job.given.screen:
        stream.screen(job.column("label"), asked)
    save_records(job.output.records, stream(job.given.asked, job.rows, asked))
