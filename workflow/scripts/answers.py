from eyechart.core.predictions import AS_GIVEN, CLEAN
from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.advice import advice
from eyechart.flow.job import Job
from eyechart.flow.kept import save_predictions
from eyechart.flow.records import load_record
from eyechart.store import write_json
from eyechart.subjects.kinds import Opener

with Job(snakemake) as job:
    record = load_record(job.input.records, int(job.wildcards.index))
    predictions = record.predictions(job.facts, job.settings)
    save_predictions(job.output.predictions, {AS_GIVEN: predictions})

    opener = Opener.of_json(job.given.model, job.settings, job.threads)
    pictures = Pictures(job.read_image, record.card.frame, job.settings, job.facts)
    write_json(
        job.output.card,
        record.card.introduced(advice(record.card, opener.open, predictions[CLEAN], job.truth, pictures)),
    )
