from eyechart.flow.job import Job

from eyechart.classify.variant import Adaptable
from eyechart.core.predictions import ALL_LEVELS
from eyechart.flow.files.features import FeatureStore
from eyechart.flow.files.predictions import save_predictions, save_votes
from eyechart.run.training import cross_validate

with Job(snakemake) as job:
    mode, store = job.wildcards.mode, FeatureStore(job.input.features, job.input.measures)
    adaptable = Adaptable.of(mode, job.given.measures[mode])
    predictions, votes = cross_validate(
        job.pair, mode, adaptable, store, job.truth, job.folds, job.settings, job.given.compared
    )
    save_predictions(job.output.predictions, {ALL_LEVELS: predictions})
    save_votes(job.output.votes, votes)
