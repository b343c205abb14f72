from eyechart.flow.job import Job

import numpy as np

from eyechart.classify import Pair
from eyechart.core.tables import keyed, stacked
from eyechart.flow.kept import load_predictions
from eyechart.flow.tables import write_tables
from eyechart.report.contents import RECOMMENDED
from eyechart.report.findings import subject_tables

with Job(snakemake) as job:
    by_pair = np.reshape(job.input.predictions, (len(job.given.pairs), -1))
    subjects = [(Pair(*pair).columns, files) for pair, files in zip(job.given.pairs, by_pair, strict=True)]
    parts = []
    for columns, files in [*subjects, ({"model": RECOMMENDED}, [job.input.shipped])]:
        judged = columns["model"] in job.given.judged
        parts.append(
            keyed(subject_tables(load_predictions(*files), job.manifest, job.settings, judged), **columns)
        )
    write_tables(job.output.tables, stacked(parts))
