from eyechart.flow.job import Job

from eyechart.core.tables import keyed, stacked
from eyechart.flow.files.predictions import vote_source
from eyechart.flow.files.tables import write_tables
from eyechart.rectify.gains import RectifierGains

with Job(snakemake) as job:
    gains, votes = RectifierGains(job.truth, job.folds, job.settings), vote_source(job.input.votes)
    parts = (
        keyed(gains.of_pipeline(mode, votes(pair, mode)), **pair.columns)
        for pair in job.given.pairs
        for mode in job.settings.modes
    )
    write_tables(job.output.tables, stacked(parts))
