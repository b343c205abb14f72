from eyechart.core.settings import Dataset
from eyechart.degrade.framing import Frame
from eyechart.flow.job import Job
from eyechart.flow.tables import read_tables
from eyechart.report.summary import Run, summarise
from eyechart.store import read_json, write_json

with Job(snakemake) as job:
    given = job.given
    run = Run(
        Dataset.model_validate(given.config),
        job.facts | {"skipped": given.skipped, "notes": [*job.facts["notes"], *given.notes]},
        [read_json(card) for card in job.input.cards],
        given.baseline,
        given.frame and Frame(**given.frame),
        read_json(job.input.choice[0]) if job.input.choice else None,
        read_json(job.input.repair[0]) if job.input.repair else None,
    )
    write_json(job.output.summary, summarise(read_tables(job.input.tables), run))
