from eyechart.flow.job import Job

from eyechart.classify import Pair
from eyechart.core.tables import keyed, stacked
from eyechart.flow.kept import vote_source
from eyechart.flow.tables import write_tables
from eyechart.rectify.repairs import Repairs

with Job(snakemake) as job:
    repairs, votes = Repairs(job.truth, job.folds, job.settings), vote_source(job.input.votes)
    parts = (
        keyed(repairs.of_pipeline(mode, votes(pair, mode)), **pair.columns)
        for pair in map(Pair._make, job.given.pairs)
        for mode in job.settings.modes
    )
    write_tables(job.output.tables, stacked(parts))
