from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.stream import Stream, asked_rows
from eyechart.flow.records import save_records
from eyechart.subjects.kinds import Opener

with Job(snakemake) as job:
    subjects = [Opener.of_json(model, job.settings, job.threads).open() for model in job.given.models]
    stream = Stream(subjects, Pictures(job.read_image, Frame(), job.settings, job.facts), job.threads)
    asked = asked_rows(job.column("split"), job.settings)
    if job.given.first:
        stream.screen(asked)
    save_records(job.output.records, stream(job.given.asked, job.rows, asked))
