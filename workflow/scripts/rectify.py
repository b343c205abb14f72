from eyechart.core.predictions import AS_GIVEN
from eyechart.core.tables import stacked
from eyechart.flow.job import Job
from eyechart.flow.kept import load_predictions, load_votes
from eyechart.flow.tables import write_tables
from eyechart.rectify.repairs import Repairs

with Job(snakemake) as job:
    repairs = Repairs(job.truth, job.folds, job.settings)
    if job.input.votes:
        files = zip(job.settings.modes, job.input.votes, strict=True)
        tables = stacked(repairs.of_pipeline(mode, load_votes(file)) for mode, file in files)
    else:
        tables = repairs.of_trained(load_predictions(*job.input.predictions)[AS_GIVEN])
    write_tables(job.output.tables, tables, **dict(job.given.columns))
