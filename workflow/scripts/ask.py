from eyechart.flow.job import Job

from eyechart.flow.files.records import save_records
from eyechart.flow.pictures import job_pictures
from eyechart.subjects.kinds import Opener
from eyechart.subjects.stream import Stream, asked_rows

with Job(snakemake) as job:
    subjects = [Opener(model, job.settings, job.threads).open() for model in job.given.models]
    asked = asked_rows(job.column("split"), job.settings)
    stream = Stream(subjects, job_pictures(job), job.threads, job.progress)
    if job.given.screen:
        stream.screen(job.column("label"), asked)
    save_records(job.output.records, stream(job.given.asked, job.rows, asked))
