from eyechart.flow.job import Job

from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.flow.records import load_record
from eyechart.flow.tables import write_tables
from eyechart.report.trained import evaluate_trained
from eyechart.store import write_json
from eyechart.subjects.kinds import Opener

with Job(snakemake) as job:
    openers = [Opener.of_json(model, job.settings, job.threads) for model in job.given.models]
    tables, cards = evaluate_trained(
        [load_record(job.input.records, index) for index in range(len(openers))],
        lambda index: openers[index].open(),
        job.given.baseline,
        job.manifest,
        Pictures(job.read_image, Frame(), job.settings, job.facts),
    )
    write_tables(job.output.tables, tables)
    write_json(job.output.cards, cards)
