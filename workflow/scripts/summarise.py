from eyechart.flow.job import Job
from eyechart.report.summary import summarise
from eyechart.store import read_json, write_json
from eyechart.tables import read_tables

with Job(snakemake) as job:
    settings = job.settings
    facts = read_json(job.input.facts) | {"skipped": settings.skipped}
    choice = read_json(job.input.choice[0]) if job.input.choice else None
    summary = summarise(read_tables(job.input.tables), facts, choice, settings.config, settings.judged)
    write_json(job.output.summary, summary)
