from pathlib import Path

import numpy as np

from eyechart.figures.draw import draw_all
from eyechart.figures.findings import Findings
from eyechart.flow.job import Job
from eyechart.flow.outputs import figures_for
from eyechart.tables import read_tables

with Job(snakemake) as job, np.load(job.input.examples) as examples:
    findings = Findings(read_tables(job.input.tables), examples, job.settings)
    draw_all(findings, figures_for(job.settings.traits), Path(job.output[0]).parent)
