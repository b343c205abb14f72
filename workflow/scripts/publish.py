from eyechart.flow.job import Job

from pathlib import Path

import numpy as np

from eyechart.core.settings import Dataset
from eyechart.degrade.framing import Frame
from eyechart.flow.tables import read_tables
from eyechart.report.ci import as_junit, as_markdown
from eyechart.report.page import render
from eyechart.report.summary import Run, summarise
from eyechart.store import read_json, write_json, write_text

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    given, tables = job.given, read_tables(job.input.tables)
    run = Run(
        Dataset.model_validate(given.config),
        job.facts | {"skipped": given.skipped, "notes": [*job.facts["notes"], *given.notes]},
        baseline=given.baseline,
        frame=given.frame and Frame(**given.frame),
        **{part: read_json(file) for part in ("cards", "choice", "repair") for file in job.input[part]},
    )
    summary = summarise(tables, run)
    figures = {file.stem: file.read_bytes() for file in map(Path, job.input.figures)}
    write_text(job.output.report, render(summary, tables, figures, examples))
    write_text(job.output.markdown, as_markdown(summary))
    write_text(job.output.junit, as_junit(summary))
    write_json(job.output.summary, summary)
