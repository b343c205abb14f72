from pathlib import Path

import numpy as np

from eyechart.charts.findings import Findings
from eyechart.flow.job import Job
from eyechart.flow.tables import read_tables
from eyechart.report.contents import FIGURES, FORMATS
from eyechart.report.figures.draw import draw
from eyechart.store import atomic

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    findings, folder = (
        Findings(read_tables(job.input.tables), examples, job.settings, job.given.judged),
        Path(job.output[0]).parent,
    )
    for stale in (folder / f"{name}.{suffix}" for name in FIGURES for suffix in FORMATS):
        stale.unlink(missing_ok=True)
    for name in job.given.figures:
        for suffix, content in draw(findings, name, FORMATS).items():
            with atomic(folder / f"{name}.{suffix}") as partial:
                partial.write_bytes(content)
