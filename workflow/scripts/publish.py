from pathlib import Path

import numpy as np

from eyechart.flow.job import Job
from eyechart.report.page import render
from eyechart.store import read_json, write_text
from eyechart.tables import read_tables

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    figures = dict(zip(map(Path, job.input.figures), map(Path, job.input.captions), strict=True))
    page = render(read_json(job.input.summary), read_tables(job.input.tables), figures, examples)
    write_text(job.output.report, page)
