from pathlib import Path

import numpy as np

from eyechart.flow.job import Job
from eyechart.flow.tables import read_tables
from eyechart.report.page import render
from eyechart.store import read_json, write_text

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    figures = {file.stem: file.read_bytes() for file in map(Path, job.input.figures)}
    write_text(
        job.output.report,
        render(read_json(job.input.summary), read_tables(job.input.tables), figures, examples),
    )
